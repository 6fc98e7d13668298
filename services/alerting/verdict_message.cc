#include "services/alerting/verdict_message.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "core/model/text.h"
#include "core/report/headline.h"
#include "core/report/markdown.h"
#include "core/report/numbers.h"
#include "core/report/verdicts.h"
#include "core/report/words.h"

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

std::string RevisionMarkdown(const std::string& revision) {
  return report::MarkdownCode(report::ShortRevision(revision));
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
  return link.empty() ? "" : absl::StrCat("\n[Full report](<", link, ">)\n");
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

std::string VerdictComment(const v1::Comparison& comparison,
                           const std::string& newer_head,
                           const std::string& link) {
  // With the marker, under 60,000. GitHub takes 65,536 characters.
  constexpr size_t kLongestComment = 59'800;
  std::string lead;
  if (!newer_head.empty()) {
    lead = absl::StrCat("**Outdated:** the head is now ",
                        RevisionMarkdown(newer_head),
                        ", which has no results yet.\n\n");
  } else if (!IsComplete(comparison)) {
    lead = absl::StrCat("**Pending:** waiting for ",
                        DescribeAwaited(comparison), ". So far:\n\n");
  }
  const std::string end = FullReportLine(link);
  return absl::StrCat(
      lead,
      report::ComparisonMarkdown(comparison,
                                 kLongestComment - lead.size() - end.size()),
      end);
}

std::string WorseningNote(const v1::Comparison& comparison,
                          const std::string& link) {
  return absl::StrCat("**The benchmarks' verdict got worse** at ",
                      RevisionMarkdown(comparison.head_commit()), ". ",
                      report::MarkdownText(PlainHeadline(comparison)),
                      ". The report above has been updated.\n",
                      FullReportLine(link));
}

}  // namespace benchwatch::alerting
