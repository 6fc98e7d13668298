#include "clients/cli/submit/gate.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

#include "api/client/errors.h"
#include "core/report/comparison_view.h"
#include "core/report/markdown.h"

namespace benchwatch::cli {
namespace {

bool FailsGate(const v1::Comparison& comparison) {
  return comparison.verdict() == v1::VERDICT_FAILED ||
         comparison.verdict() == v1::VERDICT_REGRESSION;
}

// Why --strict fails a comparison that is not red; empty if it does not.
std::string StrictFailureReason(const v1::Comparison& comparison) {
  if (comparison.verdict() == v1::VERDICT_SUSPECT) return "a suspect";
  if (comparison.verdict() == v1::VERDICT_INCONCLUSIVE ||
      comparison.verdict() == v1::VERDICT_NOT_COMPARABLE) {
    return "what could not be judged";
  }
  const bool missing =
      std::ranges::any_of(comparison.rows(), [](const auto& row) {
        return row.verdict() == v1::VERDICT_MISSING && !row.auxiliary();
      });
  return missing ? "a missing benchmark" : "";
}

void AppendStepSummary(const v1::Comparison& comparison, Console& console) {
  // GitHub drops a step's whole summary if it is any larger.
  constexpr uintmax_t kMaxSummaryBytes = 1 << 20;
  const std::string path = GetVariable("GITHUB_STEP_SUMMARY");
  if (path.empty()) return;
  std::error_code absent;
  const uintmax_t size = std::filesystem::file_size(path, absent);
  // An empty line sets it off from what the step has written so far.
  const std::string gap = absent || size == 0 ? "" : "\n\n";
  const uintmax_t used = absent ? 0 : size + gap.size();
  const std::string markdown = report::ComparisonMarkdown(
      comparison, kMaxSummaryBytes - std::min(used, kMaxSummaryBytes));
  if (markdown.empty()) {
    console.Warn(
        "the step summary is full, so the comparison is not in it; see this "
        "step's log");
  } else if (!(std::ofstream(path, std::ios::app) << gap << markdown).flush()) {
    console.Warn("could not write the step summary to " + path +
                 "; check GITHUB_STEP_SUMMARY");
  }
}

}  // namespace

void Gate::AddFlags(Flags& flags) {
  flags.StartGroup("The verdict");
  flags.AddSwitch("--strict",
                  "Also exit 1 on a suspect or missing benchmark, and when "
                  "nothing could be judged.",
                  &strict);
  flags.AddSwitch("--advisory",
                  "Report the same, but exit 0 on a regression or an outage.",
                  &advisory);
  flags.AddSwitch("--all", "List every row.", &all_rows);
}

ExitStatus Gate::Report(const v1::Comparison& comparison,
                        Session& session) const {
  session.Answer(comparison, [&](report::Page& page) {
    report::RenderComparison(comparison, all_rows, page);
  });
  AppendStepSummary(comparison, session.console());
  if (advisory) return kExitOk;
  if (FailsGate(comparison)) return kExitRegression;
  const std::string objection = strict ? StrictFailureReason(comparison) : "";
  if (objection.empty()) return kExitOk;
  session.console().Note("--strict fails " + objection + ".");
  return kExitRegression;
}

absl::StatusOr<ExitStatus> Gate::Fail(const absl::Status& failure,
                                      Session& session) const {
  if (!advisory || !client::IsServerFailure(failure)) return failure;
  session.console().Warn(failure.message());
  return kExitOk;
}

}  // namespace benchwatch::cli
