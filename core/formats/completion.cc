#include "core/formats/completion.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/model/normal_names.h"
#include "core/model/normalize.h"
#include "core/model/status_macros.h"
#include "core/model/units.h"
#include "core/model/validate.h"

namespace benchwatch::formats {
namespace {

void DescribeBareNumbers(const ReadOptions& options, v1::Run& run) {
  const bool has_direction = options.direction != v1::DIRECTION_UNSPECIFIED;
  for (v1::Measurement& measurement : *run.mutable_measurements()) {
    if (measurement.auxiliary()) continue;
    if (has_direction && measurement.direction() == v1::DIRECTION_UNSPECIFIED &&
        model::ParseUnit(measurement.unit()).direction ==
            v1::DIRECTION_UNSPECIFIED) {
      measurement.set_direction(options.direction);
    }
    if (measurement.unit().empty()) measurement.set_unit(options.unit);
  }
}

}  // namespace

bool Completion::Complete(const ReadOptions& options, v1::Run& run) {
  ++count_;
  DescribeBareNumbers(options, run);
  model::NormalizeNames(&run);
  std::ranges::move(model::NormalizeRun(&run), std::back_inserter(warnings_));
  if (run.measurements().empty()) return false;
  kept_any_ = true;
  if (fault_.ok()) {
    fault_ = model::ValidateMeasurements(run);
    faulty_run_ = count_;
  }
  return true;
}

void Completion::Append(Completion later) {
  if (fault_.ok()) {
    fault_ = std::move(later.fault_);
    faulty_run_ = count_ + later.faulty_run_;
  }
  count_ += later.count_;
  kept_any_ |= later.kept_any_;
  std::ranges::move(later.warnings_, std::back_inserter(warnings_));
}

absl::Status Completion::Report(v1::Results& results) const {
  if (!fault_.ok()) {
    return count_ == 1 ? fault_ : At(absl::StrCat("run ", faulty_run_), fault_);
  }
  for (const std::string& warning : warnings_) results.add_warnings(warning);
  if (kept_any_) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("it holds no results",
                   results.warnings().empty() ? "" : ": " + results.warnings(0),
                   "; check that the benchmarks ran"));
}

}  // namespace benchwatch::formats
