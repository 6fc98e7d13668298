#include "storage/runs/blocks.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"

namespace benchwatch::storage {
namespace {

static_assert(std::endian::native == std::endian::little);

// reporting.history reads the first.
constexpr int kIsAuxiliaryFlag = 1;
constexpr int kHasTrialsRecordFlag = 2;
constexpr int kHasDetailsFlag = 4;
// The measurement's own value is the one in point_values.
constexpr int kSharesValueFlag = 8;
// The OK trials' values are those in `trials`, or the one in point_values.
// Without details, there is nothing more to the trials.
constexpr int kSharesTrialValuesFlag = 16;
// The highest three bits hold the direction.
constexpr int kDirectionShift = 5;

template <typename Plain>
void AppendPlain(const Plain& plain, std::string* body) {
  body->append(reinterpret_cast<const char*>(&plain), sizeof plain);
}

template <typename Plain>
bool TakePlain(absl::string_view* body, Plain* plain) {
  if (body->size() < sizeof *plain) return false;
  std::memcpy(plain, body->data(), sizeof *plain);
  body->remove_prefix(sizeof *plain);
  return true;
}

void AppendRealList(absl::Span<const double> numbers, std::string* body) {
  AppendPlain(static_cast<uint32_t>(numbers.size()), body);
  body->append(reinterpret_cast<const char*>(numbers.data()),
               numbers.size() * sizeof(double));
}

// The bytes of the list's numbers.
std::optional<absl::string_view> TakeRealList(absl::string_view* body) {
  uint32_t count = 0;
  if (!TakePlain(body, &count) || body->size() / sizeof(double) < count) {
    return std::nullopt;
  }
  const absl::string_view bytes = body->substr(0, count * sizeof(double));
  body->remove_prefix(bytes.size());
  return bytes;
}

// Null if there is none.
v1::Trial* TrialOrBaseTrial(v1::Measurement& measurement, int64_t index) {
  const int64_t base_index = index - measurement.trials_size();
  if (base_index < 0)
    return measurement.mutable_trials(static_cast<int>(index));
  if (base_index >= measurement.base_trials_size()) return nullptr;
  return measurement.mutable_base_trials(static_cast<int>(base_index));
}

absl::Span<const double> OkTrialValues(const model::Observation& seen) {
  if (!seen.trials.empty() || !seen.value) return seen.trials;
  return {&*seen.value, 1};
}

bool IsOkTrial(const v1::Trial& trial) {
  return trial.status() == v1::STATUS_OK;
}

// Whether its value and its samples are all that there is to it.
bool IsPlainTrial(const v1::Trial& trial) {
  return IsOkTrial(trial) && trial.has_value() && !trial.has_seed() &&
         !trial.has_exit_code() && trial.signal() == 0 &&
         trial.output().empty() && !trial.has_limit();
}

}  // namespace

void BlockWriter::Add(int slot, const EncodedPoint& point) {
  if (block_.flags.empty()) {
    block_.first_slot = block_.first_fetched_slot = slot;
  }
  if (const size_t index = slot - block_.first_slot;
      index > block_.flags.size()) {
    block_.flags.resize(index);
    block_.values.resize(index);
    block_.statuses.resize(index);
  }
  block_.flags.push_back(point.flags);
  block_.values.push_back(point.value);
  block_.statuses.emplace_back(point.status);
  if (!point.trials.empty()) absl::StrAppend(&block_.trials, point.trials);
  if (!point.details.empty()) absl::StrAppend(&block_.details, point.details);
}

void BlockWriter::Add(int slot, const v1::Measurement& measurement) {
  const model::Observation seen = model::Observe(measurement, false);
  int flags = AddDetails(measurement, seen) |
              (seen.auxiliary ? kIsAuxiliaryFlag : 0) |
              seen.direction << kDirectionShift;
  if (seen.failed_trials > 0 || !seen.trials.empty()) {
    flags |= kHasTrialsRecordFlag;
    AppendPlain(int32_t{seen.failure_code}, &block_.trials);
    AppendPlain(int32_t{seen.failed_trials}, &block_.trials);
    AppendRealList(seen.trials, &block_.trials);
  }
  Add(slot, EncodedPoint{static_cast<char>(flags), seen.value, seen.status});
}

int BlockWriter::AddDetails(const v1::Measurement& measurement,
                            const model::Observation& seen) {
  int flags = 0;
  rest_.clear_value();
  if (measurement.has_value()) {
    // Zero equals minus zero, and must not stand in for it.
    if (seen.value && std::bit_cast<uint64_t>(*seen.value) ==
                          std::bit_cast<uint64_t>(measurement.value())) {
      flags |= kSharesValueFlag;
    } else {
      rest_.set_value(measurement.value());
    }
  }
  const auto& trials = measurement.trials();
  const bool shares_trials =
      std::any_of(trials.begin(), trials.end(), IsOkTrial) &&
      std::all_of(trials.begin(), trials.end(), [](const v1::Trial& trial) {
        return !IsOkTrial(trial) || trial.has_value();
      });
  if (shares_trials) flags |= kSharesTrialValuesFlag;
  if (!rest_.has_value() && measurement.base_trials().empty() &&
      std::all_of(trials.begin(), trials.end(), IsPlainTrial)) {
    return flags;
  }

  *rest_.mutable_trials() = trials;
  *rest_.mutable_base_trials() = measurement.base_trials();
  for (v1::Trial& trial : *rest_.mutable_base_trials()) trial.clear_samples();
  for (v1::Trial& trial : *rest_.mutable_trials()) {
    trial.clear_samples();
    if (shares_trials && IsOkTrial(trial)) trial.clear_value();
  }
  AppendPlain(static_cast<uint32_t>(rest_.ByteSizeLong()), &block_.details);
  rest_.AppendToString(&block_.details);
  return flags | kHasDetailsFlag;
}

Block BlockWriter::Finish() { return std::exchange(block_, {}); }

void BlockWriter::Clear() {
  block_.flags.clear();
  block_.trials.clear();
  block_.details.clear();
  block_.values.clear();
  block_.statuses.clear();
}

bool BlockReader::Next() {
  const int64_t count = std::ssize(block_.values);
  while (count > 0 && ++slot_ < block_.first_fetched_slot + count) {
    damaged_ = !TakeRecords();
    if (damaged_) return false;
    const int index = slot_ - block_.first_fetched_slot;
    if (index < 0) continue;
    const std::optional<int> status =
        block_.statuses.empty() ? v1::STATUS_OK : block_.statuses[index];
    if (!status) continue;
    seen_.status = static_cast<v1::Status>(*status);
    seen_.value = block_.values[index];
    seen_.direction = static_cast<v1::Direction>(flags_ >> kDirectionShift);
    seen_.auxiliary = (flags_ & kIsAuxiliaryFlag) != 0;
    return true;
  }
  return false;
}

// Those of the present slot.
bool BlockReader::TakeRecords() {
  const int index = slot_ - block_.first_slot;
  if (slot_ < 0 || slot_ >= kBlockSeries || index >= std::ssize(block_.flags) ||
      (!block_.statuses.empty() &&
       block_.statuses.size() != block_.values.size())) {
    return false;
  }
  flags_ = static_cast<uint8_t>(block_.flags[index]);
  own_details_.reset();
  // Details that are missing matter only to Restore.
  if (uint32_t size = 0; (flags_ & kHasDetailsFlag) != 0 &&
                         TakePlain(&details_, &size) &&
                         size <= details_.size()) {
    own_details_ = details_.substr(0, size);
    details_.remove_prefix(size);
  }
  seen_.failure_code = 0;
  seen_.failed_trials = 0;
  seen_.trials.clear();
  if ((flags_ & kHasTrialsRecordFlag) == 0) return true;
  if (!TakePlain(&trials_, &seen_.failure_code) ||
      !TakePlain(&trials_, &seen_.failed_trials)) {
    return false;
  }
  const std::optional<absl::string_view> list = TakeRealList(&trials_);
  if (!list) return false;
  std::vector<double>& trials = seen_.trials.Edit();
  trials.resize(list->size() / sizeof(double));
  list->copy(reinterpret_cast<char*>(trials.data()), list->size());
  return true;
}

bool BlockReader::Restore(v1::Measurement* measurement) const {
  measurement->Clear();
  const bool has_details = (flags_ & kHasDetailsFlag) != 0;
  if (has_details &&
      !(own_details_ &&
        measurement->ParseFromArray(own_details_->data(),
                                    static_cast<int>(own_details_->size())))) {
    return false;
  }
  measurement->set_direction(seen_.direction);
  measurement->set_auxiliary(seen_.auxiliary);
  measurement->set_status(seen_.status);
  if ((flags_ & kSharesValueFlag) != 0) {
    if (!seen_.value) return false;
    measurement->set_value(*seen_.value);
  }
  if ((flags_ & kSharesTrialValuesFlag) == 0) return true;
  absl::Span<const double> values = OkTrialValues(seen_);
  for (size_t i = 0; !has_details && i < values.size(); ++i) {
    measurement->add_trials()->set_status(v1::STATUS_OK);
  }
  for (v1::Trial& trial : *measurement->mutable_trials()) {
    if (!IsOkTrial(trial)) continue;
    if (values.empty()) return false;
    trial.set_value(values.front());
    values.remove_prefix(1);
  }
  return values.empty();
}

void AppendSamples(int slot, const v1::Measurement& measurement,
                   std::string* body) {
  uint32_t index = 0;
  for (const auto* trials :
       {&measurement.trials(), &measurement.base_trials()}) {
    for (const v1::Trial& trial : *trials) {
      if (!trial.samples().empty()) {
        AppendPlain(static_cast<uint8_t>(slot), body);
        AppendPlain(index, body);
        AppendRealList(trial.samples(), body);
      }
      ++index;
    }
  }
}

void AppendSamples(int slot, absl::string_view records, std::string* body) {
  constexpr size_t kBytesBeforeList = sizeof(uint8_t) + sizeof(uint32_t);
  body->append(records.data(), records.size());
  while (!records.empty()) {
    (*body)[body->size() - records.size()] = static_cast<char>(slot);
    records.remove_prefix(kBytesBeforeList);
    TakeRealList(&records);
  }
}

bool TakeSamples(int slot, absl::string_view* body,
                 v1::Measurement* measurement) {
  while (!body->empty() && static_cast<uint8_t>(body->front()) <= slot) {
    uint8_t own_slot = 0;
    uint32_t index = 0;
    if (!TakePlain(body, &own_slot) || !TakePlain(body, &index)) return false;
    const std::optional<absl::string_view> list = TakeRealList(body);
    if (!list) return false;
    if (own_slot < slot) continue;
    v1::Trial* trial = TrialOrBaseTrial(*measurement, index);
    if (trial == nullptr) return false;
    auto& samples = *trial->mutable_samples();
    samples.Resize(static_cast<int>(list->size() / sizeof(double)), 0);
    list->copy(reinterpret_cast<char*>(samples.mutable_data()), list->size());
  }
  return true;
}

bool IsAuxiliary(const EncodedPoint& point) {
  return (point.flags & kIsAuxiliaryFlag) != 0;
}

absl::Status DamagedBlock(int64_t run_id) {
  return absl::DataLossError(
      absl::StrCat("the stored measurements of run ", run_id,
                   " are damaged; restore the database from a backup"));
}

}  // namespace benchwatch::storage
