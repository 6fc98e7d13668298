// The permanent addresses of the server's pages, relative to its public URL.
// Comments and dashboards hold them, so they never change.
#ifndef CORE_REPORT_LINKS_H_
#define CORE_REPORT_LINKS_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "benchwatch/v1/series.pb.h"

namespace benchwatch::report {

// `text` with all but letters, digits and "-._~" percent-encoded.
std::string EscapeUrlPart(absl::string_view text);

// "&name=value", or nothing for an empty value.
std::string QueryPart(absl::string_view name, absl::string_view value);

// In all of these, an empty `branch` means the default one.
std::string ProjectLink(absl::string_view project, absl::string_view branch);
std::string IncidentLink(absl::string_view project, absl::string_view branch,
                         int64_t incident_id);
std::string SeriesLink(absl::string_view project, absl::string_view branch,
                       const v1::Series& series);
std::string CompareFormLink(absl::string_view project,
                            absl::string_view branch);
// The sweep that `member` is one point of.
std::string SweepLink(absl::string_view project, absl::string_view branch,
                      const v1::Series& member);
// An empty `head` means whichever is the newest.
std::string PullRequestLink(absl::string_view project, int number,
                            absl::string_view head);
// A run against its baseline.
std::string RunLink(absl::string_view project, int64_t run_id);
// A run by itself.
std::string RunPageLink(absl::string_view project, int64_t run_id);
// The commits after `base` up to `head`; with no `base`, just `head`.
std::string CommitsLink(absl::string_view project, absl::string_view branch,
                        absl::string_view base, absl::string_view head);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_LINKS_H_
