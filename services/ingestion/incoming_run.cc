#include "services/ingestion/incoming_run.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/model/normal_names.h"
#include "core/model/status_macros.h"
#include "core/model/times.h"
#include "core/model/unicode.h"

namespace benchwatch::ingestion {

IncomingRun::IncomingRun(v1::Run run) : fault_(model::ValidateRunHeader(run)) {
  auto first = std::move(*run.mutable_measurements());
  run_.header() = std::move(run);
  for (v1::Measurement& measurement : first) Add(measurement);
}

void IncomingRun::Add(v1::Measurement& measurement) {
  if (!fault_.ok()) return;
  fault_ = validator_.Check(measurement);
  fault_.Update(model::ValidateTrialCount(measurement));
  if (!fault_.ok()) return;
  normalizer_.Normalize(measurement, warnings_);
  run_.Add(measurement);
  const auto key_at = [this](int index) { return run_.keys()[index]; };
  const int last = run_.keys().size() - 1;
  const bool is_repeat = series_.Insert(key_at(last), last, key_at) != last;
  needs_whole_ |=
      is_repeat || model::IsEmpty(measurement) || !model::IsNfc(key_at(last));
}

absl::Status IncomingRun::NormalizeWhole() {
  v1::Run whole = std::exchange(run_, {}).Decode();
  model::NormalizeNames(&whole);
  std::ranges::move(model::NormalizeRun(&whole), std::back_inserter(warnings_));
  if (whole.measurements().empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("no measurement is left: ", warnings_.front()));
  }
  // Merged trials or composed names may have passed a limit.
  RETURN_IF_ERROR(model::ValidateRun(whole));
  run_ = storage::NewRun(whole);
  return absl::OkStatus();
}

absl::StatusOr<storage::NewRun> IncomingRun::Finish(v1::Receipt& receipt) && {
  constexpr size_t kMaxWarningsShown = 20;
  RETURN_IF_ERROR(fault_);
  RETURN_IF_ERROR(validator_.Finish());
  if (needs_whole_) RETURN_IF_ERROR(NormalizeWhole());
  if (const size_t count = warnings_.size(); count > kMaxWarningsShown) {
    warnings_.resize(kMaxWarningsShown);
    warnings_.push_back(
        absl::StrCat("and ", count - kMaxWarningsShown, " more"));
  }
  receipt.mutable_warnings()->Assign(warnings_.begin(), warnings_.end());
  receipt.set_measurement_count(run_.keys().size());
  if (!run_.header().has_start_time()) {
    *run_.header().mutable_start_time() = model::ToProto(absl::Now());
  }
  return std::move(run_);
}

}  // namespace benchwatch::ingestion
