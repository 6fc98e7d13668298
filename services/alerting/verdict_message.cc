#include "services/alerting/verdict_message.h"

#include <cstdint>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/analysis/compare/acceptance.h"
#include "core/model/digest.h"
#include "core/model/series.h"
#include "core/model/shell_word.h"
#include "core/model/text.h"
#include "core/report/comparison_markdown.h"
#include "core/report/headline.h"
#include "core/report/markdown.h"
#include "core/report/numbers.h"
#include "core/report/verdicts.h"
#include "core/report/words.h"
#include "re2/re2.h"
#include "services/alerting/replies/command.h"

namespace benchwatch::alerting {
namespace {

// The headline without the sign before it.
std::string PlainHeadline(const v1::Comparison& comparison) {
  const std::string headline =
      report::Headline(comparison).Render(/*color=*/false);
  return headline.substr(headline.find(' ') + 1);
}

// "2 shards and 1 environment".
std::string DescribeAwaited(const v1::Comparison& comparison) {
  if (report::IsHeadExcluded(comparison)) return "a rerun";
  std::vector<std::string> parts;
  if (const int shards = comparison.pending_shard_count(); shards > 0) {
    parts.push_back(report::FormatCount(shards, "shard"));
  }
  if (const int count = comparison.pending_environments_size(); count > 0) {
    parts.push_back(report::FormatCount(count, "environment"));
  }
  return report::JoinWords(parts);
}

std::string DigestOfSlowdowns(const v1::Comparison& comparison) {
  const v1::Comparison slowdowns = analysis::SlowdownsOf(comparison);
  model::Digest digest;
  digest.AddText(comparison.head_commit());
  for (const v1::Row& row : slowdowns.rows()) {
    digest.AddText(row.environment())
        .AddText(model::SeriesKey(row))
        .AddText(report::FormatChange(row.change()));
  }
  for (const v1::SuiteRow& row : slowdowns.suite_rows()) {
    digest.AddText(row.environment())
        .AddText(row.suite())
        .AddText(report::FormatChange(row.change()));
  }
  return digest.Finish();
}

// The hidden last line that ShownSince reads.
std::string SlowdownsMarker(const v1::Comparison& comparison,
                            const std::optional<absl::Time>& since) {
  if (analysis::CountSlowdowns(comparison) == 0) return "";
  return absl::StrCat(
      "\n<!-- slowdowns ", DigestOfSlowdowns(comparison),
      since ? absl::StrCat(" since ", absl::ToUnixMillis(*since)) : "", " -->");
}

std::string HowToReproduce(const v1::Comparison& comparison) {
  const std::string& base = comparison.unmeasured_base().empty()
                                ? comparison.base_commit()
                                : comparison.unmeasured_base();
  // CI may have measured a merge with a newer base than the branch has.
  const std::string fork =
      base.empty()
          ? "BASE"
          : absl::StrCat("$(git merge-base HEAD ",
                         model::ShellWord(report::ShortRevision(base)), ")");
  return absl::StrCat(
      "- **Reproduce it** in a checkout of this branch, with your commands for "
      "`BUILD` and `BENCHMARK`:<br>",
      report::MarkdownCode(absl::StrCat("benchwatch ab --base ", fork,
                                        " --build 'BUILD' -- BENCHMARK")),
      "\n");
}

std::string HowToRerun(v1::Verdict verdict) {
  if (verdict == v1::VERDICT_FAILED) {
    return "- **Push a fix.** A failure cannot be accepted, and a rerun that "
           "passes does not clear it.\n";
  }
  return absl::StrCat("- **Rerun** the benchmarks' CI job",
                      verdict == v1::VERDICT_SUSPECT
                          ? " to decide"
                          : ", up to twice, if you suspect noise",
                      ". This report then counts all the runs.\n");
}

std::string HowToAccept(const v1::Comparison& comparison,
                        const CommentContext& context) {
  constexpr char kStart[] = "- **Accept it** if it is intended: ";
  if (context.takes_replies) {
    return absl::StrCat(kStart, "anyone with write access can reply `",
                        kCommandPrefix,
                        " accept REASON`. The status then turns green, with no "
                        "rerun.\n");
  }
  return absl::StrCat(
      kStart, "a maintainer with a triage token can ",
      context.link.empty() ? "" : "do so in the full report, or ", "run<br>",
      report::MarkdownCode(absl::StrCat("benchwatch triage accept --project ",
                                        model::ShellWord(context.project),
                                        " --pr ", comparison.pull_request(),
                                        " --reason 'REASON'")),
      "\n");
}

std::string WhatToDo(const v1::Comparison& comparison,
                     const CommentContext& context) {
  const v1::Verdict verdict = comparison.verdict();
  const bool alarms =
      SeverityOf(comparison) > 0 || verdict == v1::VERDICT_SUSPECT;
  if (!alarms || !context.newer_head.empty()) return "";
  return absl::StrCat(
      "\n**What to do**\n\n", HowToReproduce(comparison), HowToRerun(verdict),
      verdict == v1::VERDICT_REGRESSION ? HowToAccept(comparison, context)
                                        : "");
}

}  // namespace

bool IsComplete(const v1::Comparison& comparison) {
  return comparison.pending_shard_count() == 0 &&
         comparison.pending_environments().empty() &&
         !report::IsHeadExcluded(comparison);
}

int SeverityOf(const v1::Comparison& comparison) {
  if (comparison.verdict() == v1::VERDICT_FAILED) return 2;
  return comparison.verdict() == v1::VERDICT_REGRESSION ? 1 : 0;
}

std::string FullReportLine(const std::string& link) {
  return link.empty()
             ? ""
             : absl::StrCat("\n", report::MarkdownLink("Full report", link),
                            "\n");
}

CommitStatus StatusOf(const v1::Comparison& comparison,
                      const std::string& link) {
  // GitHub's limit.
  constexpr size_t kLongestDescription = 140;
  CommitStatus status{.state = SeverityOf(comparison) > 0
                                   ? CommitStatus::kFailure
                                   : CommitStatus::kSuccess,
                      .description = PlainHeadline(comparison),
                      .link = link};
  if (!comparison.unmeasured_base().empty() &&
      !comparison.base_commit().empty()) {
    absl::StrAppend(&status.description, " (against ",
                    report::DescribeStandIn(comparison.base_commit(),
                                            comparison.base_distance()),
                    ")");
  }
  if (!IsComplete(comparison)) {
    status.state = CommitStatus::kPending;
    status.description =
        absl::StrCat("Waiting for ", DescribeAwaited(comparison),
                     ". So far: ", status.description);
  }
  status.description =
      model::ToStorableText(status.description, kLongestDescription);
  return status;
}

std::string CommitMarkdown(const std::string& commit,
                           const report::ForgeLinks& links) {
  return report::MarkdownLink(
      report::MarkdownCode(report::ShortRevision(commit)),
      links.Commit(commit));
}

std::string VerdictComment(const v1::Comparison& comparison,
                           const CommentContext& context) {
  // With the marker, under 60,000. GitHub takes 65,536 characters.
  constexpr size_t kLongestComment = 59'800;
  std::string lead;
  if (!context.newer_head.empty()) {
    lead = absl::StrCat("**Outdated:** the head is now ",
                        CommitMarkdown(context.newer_head, context.links),
                        ", which has no results yet.\n\n");
  } else if (!IsComplete(comparison)) {
    lead = absl::StrCat("**Pending:** waiting for ",
                        DescribeAwaited(comparison), ". So far:\n\n");
  }
  const std::string end =
      absl::StrCat(FullReportLine(context.link), WhatToDo(comparison, context),
                   SlowdownsMarker(comparison, context.shown_since));
  return absl::StrCat(
      lead,
      report::ComparisonMarkdown(comparison,
                                 kLongestComment - lead.size() - end.size(),
                                 context.links),
      end);
}

std::optional<absl::Time> ShownSince(const Comment& comment,
                                     const v1::Comparison& comparison) {
  const std::string start = "\n<!-- slowdowns " + DigestOfSlowdowns(comparison);
  if (RE2::PartialMatch(comment.body, start + R"( -->\s*$)"))
    return comment.update_time;
  int64_t since = 0;
  if (RE2::PartialMatch(comment.body, start + R"( since (\d+) -->\s*$)",
                        &since))
    return absl::FromUnixMillis(since);
  return std::nullopt;
}

std::string WorseningNote(const v1::Comparison& comparison,
                          const CommentContext& context) {
  return absl::StrCat("**The benchmarks' verdict got worse** at ",
                      CommitMarkdown(comparison.head_commit(), context.links),
                      ". ", report::MarkdownText(PlainHeadline(comparison)),
                      ". The report above has been updated.\n",
                      FullReportLine(context.link));
}

}  // namespace benchwatch::alerting
