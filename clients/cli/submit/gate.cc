#include "clients/cli/submit/gate.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

#include "api/client/errors.h"
#include "core/report/changes_csv.h"
#include "core/report/comparison_markdown.h"
#include "core/report/comparison_view.h"

namespace benchwatch::cli {
namespace {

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

ExitStatus Gate::Report(const v1::Comparison& comparison, Session& session,
                        const report::ForgeLinks& links) const {
  if (session.output() == Output::kMarkdown) {
    session.console().Print(
        report::ComparisonMarkdown(comparison, std::string::npos, links));
  } else if (session.output() == Output::kCsv) {
    session.console().Print(report::ComparisonCsv(comparison));
  } else {
    session.Answer(comparison, [&](report::Page& page) {
      report::RenderComparison(comparison, all_rows, page);
    });
  }
  AppendStepSummary(comparison, session.console());
  if (const std::string note = StrictNote(comparison); !note.empty()) {
    session.console().Note(note);
  }
  return Passes(comparison) ? kExitOk : kExitRegression;
}

absl::StatusOr<ExitStatus> Gate::Fail(const absl::Status& failure,
                                      Session& session) const {
  if (!advisory || !client::IsServerFailure(failure)) return failure;
  session.console().Warn(failure.message());
  return kExitOk;
}

}  // namespace benchwatch::cli
