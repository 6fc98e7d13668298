#include "storage/blocks.h"

#include <bit>
#include <cstring>
#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"

namespace benchwatch::storage {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int kIsAuxiliaryFlag = 1;
constexpr int kHasValueFlag = 2;
constexpr int kHasTrialsFlag = 4;

struct ObservationHead {
  uint8_t slot;
  uint8_t status;
  uint8_t direction;
  uint8_t flags;
};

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

}  // namespace

void AppendObservation(const ObservationRecord& record, std::string* body) {
  const model::Observation& seen = record.observation;
  const bool has_trials = seen.failed_trials > 0 || !seen.trials.empty();
  const int flags = (seen.auxiliary ? kIsAuxiliaryFlag : 0) |
                    (seen.value ? kHasValueFlag : 0) |
                    (has_trials ? kHasTrialsFlag : 0);
  AppendPlain(ObservationHead{static_cast<uint8_t>(record.slot),
                              static_cast<uint8_t>(seen.status),
                              static_cast<uint8_t>(seen.direction),
                              static_cast<uint8_t>(flags)},
              body);
  if (seen.value) AppendPlain(*seen.value, body);
  if (!has_trials) return;
  AppendPlain(int32_t{seen.failure_code}, body);
  AppendPlain(int32_t{seen.failed_trials}, body);
  AppendRealList(seen.trials, body);
}

bool TakeObservation(absl::string_view* body, ObservationRecord* record) {
  ObservationHead head{};
  if (!TakePlain(body, &head) || head.slot >= kBlockSeries) return false;
  record->slot = head.slot;
  model::Observation& seen = record->observation;
  seen.direction = static_cast<v1::Direction>(head.direction);
  seen.auxiliary = (head.flags & kIsAuxiliaryFlag) != 0;
  seen.status = static_cast<v1::Status>(head.status);
  seen.failure_code = 0;
  seen.failed_trials = 0;
  seen.value.reset();
  seen.trials.clear();
  if ((head.flags & kHasValueFlag) != 0 &&
      !TakePlain(body, &seen.value.emplace())) {
    return false;
  }
  if ((head.flags & kHasTrialsFlag) == 0) return true;
  if (!TakePlain(body, &seen.failure_code) ||
      !TakePlain(body, &seen.failed_trials)) {
    return false;
  }
  const std::optional<absl::string_view> list = TakeRealList(body);
  if (!list) return false;
  seen.trials.resize(list->size() / sizeof(double));
  list->copy(reinterpret_cast<char*>(seen.trials.data()), list->size());
  return true;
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

absl::Status DamagedBlock(int64_t run_id) {
  return absl::DataLossError(
      absl::StrCat("the stored measurements of run ", run_id, " are damaged"));
}

}  // namespace benchwatch::storage
