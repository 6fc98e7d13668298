#include "core/formats/collector.h"

#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/formats/input_limits.h"
#include "core/model/series.h"
#include "core/model/text.h"
#include "core/model/unicode.h"
#include "core/model/units.h"
#include "core/model/validate.h"
#include "core/stats/numerics/parallel.h"

namespace benchwatch::formats {
namespace {

std::string KeyOf(const Name& name) {
  const absl::string_view end("\0", 1);
  std::string key = absl::StrCat(name.suite, end, name.benchmark, end,
                                 name.metric, end, name.unit);
  for (const auto& [parameter, value] : name.parameters) {
    absl::StrAppend(&key, end, parameter, end, value);
  }
  return model::ToNfc(std::move(key));
}

// A name that is too long is cut, and a checksum keeps it apart from others.
std::string Fitted(const std::string& text, size_t max_bytes) {
  if (text.size() <= max_bytes && model::IsStorableText(text)) return text;
  constexpr size_t kChecksumBytes = 11;
  const uLong checksum =
      crc32(0, reinterpret_cast<const Bytef*>(text.data()), text.size());
  return absl::StrCat(model::ToStorableText(text, max_bytes - kChecksumBytes),
                      "...", absl::Hex(checksum, absl::kZeroPad8));
}

void SetName(const Name& name, v1::Measurement& measurement) {
  const auto fitted = [](const std::string& text) {
    return Fitted(text, model::kMaxTextBytes);
  };
  measurement.set_benchmark(fitted(name.benchmark));
  // Setting an empty string would allocate one.
  if (!name.suite.empty()) measurement.set_suite(fitted(name.suite));
  if (!name.unit.empty()) measurement.set_unit(name.unit);
  if (!name.metric.empty()) {
    measurement.set_metric(Fitted(name.metric, model::kMaxNameBytes));
  }
  for (const auto& [key, value] : name.parameters) {
    (*measurement.mutable_parameters())[key] = fitted(value);
  }
  measurement.set_direction(name.direction);
  measurement.set_auxiliary(name.auxiliary);
}

std::string AtLine(int64_t line, absl::string_view message) {
  return line == 0 ? std::string(message)
                   : absl::StrCat("line ", line, ": ", message);
}

}  // namespace

Name Name::Auxiliary(absl::string_view other_metric,
                     absl::string_view other_unit, v1::Direction better) const {
  return {suite,
          benchmark,
          parameters,
          std::string(other_metric),
          std::string(other_unit),
          better,
          true};
}

Name DistinctNames::Take(Name name) {
  Name stored = name;
  stored.unit = model::ParseUnit(name.unit).name;
  const int times = ++times_taken_[KeyOf(stored)];
  if (times > 1) absl::StrAppend(&name.benchmark, " #", times);
  return name;
}

v1::Run& Collector::StartRun() {
  const size_t series = by_name_.size();
  by_name_.clear();
  by_name_.reserve(series);
  run_ = runs_.Add();
  return *run_;
}

void Collector::AddRun(v1::Run run) {
  StartRun() = std::move(run);
  run_ = nullptr;
  CountEntries(1);
}

void Collector::AddRuns(size_t count, size_t numbers,
                        absl::FunctionRef<void(size_t run, Collector&)> read) {
  constexpr size_t kNumbersInPart = 4096;
  // The limits on an input are checked between rounds.
  constexpr size_t kPartsInRound = 128;
  const size_t part_size = 1 + kNumbersInPart * count / (numbers + 1);
  for (size_t begin = 0; begin < count && status_.ok();
       begin += kPartsInRound * part_size) {
    std::vector<Collector> parts;
    for (size_t first = begin; first < count && parts.size() < kPartsInRound;
         first += part_size) {
      parts.emplace_back(options_);
      if (packed_) parts.back().PackRuns();
    }
    stats::RunInParallel(parts.size(), 0, [&](size_t index) {
      const size_t first = begin + index * part_size;
      parts[index].ReadRuns(first, std::min(count, first + part_size), read);
    });
    for (Collector& part : parts) Append(part);
  }
}

void Collector::ReadRuns(size_t begin, size_t end,
                         absl::FunctionRef<void(size_t run, Collector&)> read) {
  std::optional<model::PackedRuns::Packer> packer;
  if (packed_) packer.emplace(packed_->runs);
  for (size_t run = begin; run < end && status_.ok(); ++run) {
    read(run, *this);
    if (!packer) continue;
    if (packed_->completion.Complete(options_, *run_)) packer->Add(*run_);
    // The next run is made of the same messages.
    runs_.Clear();
  }
  run_ = nullptr;
  by_name_ = {};
  if (packer) model::Runs().Swap(&runs_);
}

void Collector::Append(Collector& part) {
  if (!status_.ok()) return;
  status_ = part.status_;
  refused_ = part.refused_;
  std::vector<v1::Run*> runs(part.runs_.size());
  part.runs_.ExtractSubrange(0, part.runs_.size(), runs.data());
  for (v1::Run* run : runs) runs_.AddAllocated(run);
  if (packed_) {
    packed_->completion.Append(std::move(part.packed_->completion));
    packed_->runs.Append(std::move(part.packed_->runs));
  }
  run_ = nullptr;
  for (Warning& warning : part.warnings_) AddWarning(std::move(warning));
  samples_ += part.samples_;
  CountEntries(part.entries_);
}

void Collector::AddSummary(const Name& name, Number summary) {
  if (!Accept(name, summary)) return;
  v1::Measurement& measurement = Find(name);
  if (measurement.has_value() || !measurement.trials().empty()) {
    NewTrial(measurement).add_samples(summary.value);
  } else {
    measurement.set_value(summary.value);
  }
}

void Collector::AddSample(const Name& name, Number sample) {
  if (!Accept(name, sample)) return;
  Slot& slot = FindSlot(name);
  auto& trials = *slot.measurement->mutable_trials();
  if (std::exchange(slot.process, process_) != process_ ||
      trials.rbegin()->status() != v1::STATUS_OK) {
    NewTrial(*slot.measurement);
  }
  trials.rbegin()->add_samples(sample.value);
}

v1::Trial* Collector::AddTrial(const Name& name,
                               absl::Span<const Number> samples,
                               v1::Status status) {
  v1::Trial* trial =
      status == v1::STATUS_OK ? nullptr : &AddOutcome(name, status);
  for (const Number& sample : samples) {
    if (!Accept(name, sample)) continue;
    if (trial == nullptr) trial = &NewTrial(Find(name));
    trial->add_samples(sample.value);
  }
  return trial;
}

void Collector::AddTest(const Name& name, v1::Status status, Number time,
                        absl::string_view output) {
  if (status == v1::STATUS_OK) {
    AddTrial(name, {time});
    return;
  }
  v1::Trial& trial = AddOutcome(name, status, output);
  if (status != v1::STATUS_SKIPPED && std::isfinite(time.value)) {
    trial.add_samples(time.value);
  }
}

v1::Trial& Collector::AddOutcome(const Name& name, v1::Status status,
                                 absl::string_view output) {
  v1::Trial& trial = NewTrial(Find(name));
  trial.set_status(status);
  trial.set_output(model::ToStorableText(output, model::kMaxOutputBytes));
  return trial;
}

void Collector::GateWhereNothingDoes() {
  if (run_ == nullptr) return;
  absl::flat_hash_set<std::string> gated;
  for (const v1::Measurement& measurement : run_->measurements()) {
    if (!measurement.auxiliary())
      gated.insert(model::BenchmarkName(measurement));
  }
  for (v1::Measurement& measurement : *run_->mutable_measurements()) {
    if (!gated.contains(model::BenchmarkName(measurement))) {
      measurement.set_auxiliary(false);
    }
  }
}

void Collector::Warn(int64_t line, absl::string_view reason,
                     absl::string_view example) {
  std::string text;
  if (!warning_by_reason_.contains(reason)) {
    text = AtLine(line, example.empty() ? std::string(reason)
                                        : absl::StrCat(reason, ": ",
                                                       model::Quote(example)));
  }
  AddWarning({std::string(reason), std::move(text), 1, {line}});
}

void Collector::AddWarning(Warning more) {
  constexpr size_t kLinesShown = 5;
  const auto [entry, added] =
      warning_by_reason_.try_emplace(more.reason, warnings_.size());
  if (added) return warnings_.push_back(std::move(more));
  Warning& warning = warnings_[entry->second];
  warning.count += more.count;
  for (const int64_t line : more.first_lines) {
    if (warning.first_lines.size() <= kLinesShown &&
        !absl::c_linear_search(warning.first_lines, line)) {
      warning.first_lines.push_back(line);
    }
  }
}

std::vector<std::string> Collector::Warnings() const {
  std::vector<std::string> texts;
  for (const Warning& warning : warnings_) {
    std::string& text = texts.emplace_back(warning.text);
    if (warning.count == 1) continue;
    absl::StrAppend(&text, " (", warning.count, " in all");
    if (warning.first_lines.size() > 1) {
      absl::StrAppend(
          &text, "; next on line ",
          absl::StrJoin(absl::MakeSpan(warning.first_lines).subspan(1), ", "));
    }
    text += ')';
  }
  return texts;
}

void Collector::Fail(int64_t line, absl::string_view message) {
  status_.Update(absl::InvalidArgumentError(AtLine(line, message)));
}

void Collector::Refuse(int64_t line, absl::string_view what, int64_t limit) {
  if (std::exchange(refused_, true)) return;
  status_ = absl::InvalidArgumentError(
      AtLine(line, absl::StrCat("past the limit of ", limit, " ", what,
                                "; split it into smaller files")));
}

void Collector::Hint(int64_t line, absl::string_view message, int64_t weight) {
  if (weight <= hint_weight_) return;
  hint_ = AtLine(line, message);
  hint_weight_ = weight;
}

void Collector::NoteFormat(absl::string_view format) {
  if (!absl::c_linear_search(formats_, format)) formats_.emplace_back(format);
}

Collector::Slot& Collector::FindSlot(const Name& name) {
  v1::Run& run = CurrentRun();
  Slot& slot = by_name_[KeyOf(name)];
  if (slot.measurement == nullptr) {
    slot.measurement = run.add_measurements();
    SetName(name, *slot.measurement);
    CountEntries(1);
    if (run.measurements_size() > model::kMaxMeasurements) {
      Refuse(0, "measurements in a run", model::kMaxMeasurements);
    }
  }
  return slot;
}

v1::Trial& Collector::NewTrial(v1::Measurement& measurement) {
  if (measurement.has_value()) {
    const double summary = measurement.value();
    measurement.clear_value();
    NewTrial(measurement).add_samples(summary);
  }
  CountEntries(1);
  v1::Trial& trial = *measurement.add_trials();
  trial.set_status(v1::STATUS_OK);
  return trial;
}

bool Collector::Accept(const Name& name, Number number) {
  if (name.benchmark.empty()) {
    Fail(number.line, "a result has no benchmark's name; give it one");
  } else if (!std::isfinite(number.value)) {
    Warn(number.line, "dropped a value that is missing or not finite",
         name.metric.empty() ? name.benchmark
                             : absl::StrCat(name.benchmark, " ", name.metric));
  } else if (++samples_ > model::kMaxSamples) {
    Refuse(number.line, "samples", model::kMaxSamples);
  } else {
    return status_.ok();
  }
  return false;
}

void Collector::CountEntries(int64_t count) {
  entries_ += count;
  if (entries_ > kMaxEntries) {
    Refuse(0, "measurements and trials", kMaxEntries);
  }
}

}  // namespace benchwatch::formats
