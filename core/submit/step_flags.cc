#include "core/submit/step_flags.h"

#include "core/model/metrics.h"
#include "core/model/normalize.h"
#include "core/model/series.h"
#include "core/model/times.h"

namespace benchwatch::submit {

void StepFlags::AddFlags(Flags& flags) {
  flags.StartGroup("A step that did not finish");
  flags.AddChoice<v1::Status>(
      "--status STATUS",
      "failed or timed_out: record that under --name or the job's name, with "
      "whatever results the files hold. ok adds nothing.",
      {{"ok", v1::STATUS_OK},
       {"failed", v1::STATUS_FAILED},
       {"timed_out", v1::STATUS_TIMED_OUT}},
      &status);
  flags.AddDuration("--limit TIME", "The time limit that ended it.", &limit);
}

absl::Status StepFlags::Check() const {
  if (given() || limit == absl::ZeroDuration()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "--limit needs --status timed_out, as it is the time limit that was hit");
}

bool StepFlags::unfinished() const { return model::IsFailure(status); }

model::Runs StepFlags::WithItsEnd(const model::Runs& left,
                                  const std::string& name) const {
  model::Runs runs;
  v1::Run& run = *runs.Add();
  for (const v1::Run& part : left) run.MergeFrom(part);
  run.clear_request_id();
  v1::Measurement& step = *run.add_measurements();
  step.set_benchmark(name.empty() ? "step" : name);
  step.set_metric(model::kWallTime);
  step.set_unit("s");
  v1::Trial& trial = *step.add_trials();
  trial.set_status(status);
  if (status == v1::STATUS_TIMED_OUT && limit > absl::ZeroDuration()) {
    *trial.mutable_limit() = model::ToProto(limit);
  }
  return runs;
}

}  // namespace benchwatch::submit
