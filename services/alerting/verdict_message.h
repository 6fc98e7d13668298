// What a pull request is told of its comparison.
#ifndef SERVICES_ALERTING_VERDICT_MESSAGE_H_
#define SERVICES_ALERTING_VERDICT_MESSAGE_H_

#include <optional>
#include <string>

#include "absl/time/time.h"
#include "benchwatch/v1/comparison.pb.h"
#include "core/report/forge_links.h"
#include "services/alerting/forges/forge.h"

namespace benchwatch::alerting {

// Whether all shards and all expected environments have reported.
bool IsComplete(const v1::Comparison& comparison);

// 0 for a verdict that passes, and more the worse it is. The numbers are
// stored.
int SeverityOf(const v1::Comparison& comparison);

// In all of these, `link` leads to the full page, or is empty.

// The last line of a comment, in Markdown.
std::string FullReportLine(const std::string& link);

// The caller fills in the status's name.
CommitStatus StatusOf(const v1::Comparison& comparison,
                      const std::string& link);

// A commit's short name, as a link if it has a page.
std::string CommitMarkdown(const std::string& commit,
                           const report::ForgeLinks& links);

// What a comment needs beside the comparison.
struct CommentContext {
  std::string project;
  // The pull request's head if that is not the commit which was judged.
  std::string newer_head;
  std::string link;
  report::ForgeLinks links;
  // Whether a reply can accept the slowdowns.
  bool takes_replies = false;
  // For an edit that leaves the slowdowns as they were: ShownSince before it.
  std::optional<absl::Time> shown_since;
};

// Short enough for every forge. Unless it passes, it ends with what to do.
std::string VerdictComment(const v1::Comparison& comparison,
                           const CommentContext& context);

// Since when, by the forge's clock, a VerdictComment has shown the head and the
// slowdowns of `comparison`. Nothing if it shows others.
std::optional<absl::Time> ShownSince(const Comment& comment,
                                     const v1::Comparison& comparison);

// Says that the verdict got worse.
std::string WorseningNote(const v1::Comparison& comparison,
                          const CommentContext& context);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_VERDICT_MESSAGE_H_
