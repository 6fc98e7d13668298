#include "core/report/links.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/model/series.h"

namespace benchwatch::report {
namespace {

std::string PageLink(absl::string_view page, absl::string_view project) {
  return absl::StrCat(page, "?project=", EscapeUrlPart(project));
}

}  // namespace

std::string EscapeUrlPart(absl::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (absl::ascii_isalnum(c) || absl::StrContains("-._~", c)) {
      escaped += c;
    } else {
      absl::StrAppendFormat(&escaped, "%%%02X", static_cast<unsigned char>(c));
    }
  }
  return escaped;
}

std::string QueryPart(absl::string_view name, absl::string_view value) {
  return value.empty() ? ""
                       : absl::StrCat("&", name, "=", EscapeUrlPart(value));
}

std::string ProjectLink(absl::string_view project, absl::string_view branch) {
  return PageLink("project", project) + QueryPart("branch", branch);
}

std::string IncidentLink(absl::string_view project, absl::string_view branch,
                         int64_t incident_id) {
  return absl::StrCat(PageLink("incident", project), "&id=", incident_id,
                      QueryPart("branch", branch));
}

std::string SeriesLink(absl::string_view project, absl::string_view branch,
                       const v1::Series& series) {
  std::string link = absl::StrCat(
      PageLink("series", project), QueryPart("benchmark", series.benchmark()),
      QueryPart("suite", series.suite()), QueryPart("metric", series.metric()),
      QueryPart("environment", series.environment()));
  for (const auto& [name, value] : model::SortedEntries(series.parameters())) {
    link += QueryPart("param", absl::StrCat(name, "=", value));
  }
  return link + QueryPart("branch", branch);
}

std::string CompareFormLink(absl::string_view project,
                            absl::string_view branch) {
  return absl::StrCat("compare?project=", EscapeUrlPart(project),
                      QueryPart("branch", branch));
}

std::string SweepLink(absl::string_view project, absl::string_view branch,
                      const v1::Series& member) {
  return absl::StrCat(
      PageLink("sweep", project), QueryPart("benchmark", member.benchmark()),
      QueryPart("suite", member.suite()), QueryPart("metric", member.metric()),
      QueryPart("branch", branch));
}

std::string PullRequestLink(absl::string_view project, int number,
                            absl::string_view head) {
  return absl::StrCat(PageLink("comparison", project), "&pr=", number,
                      QueryPart("head", head));
}

std::string RunLink(absl::string_view project, int64_t run_id) {
  return absl::StrCat(PageLink("comparison", project), "&run=", run_id);
}

std::string RunPageLink(absl::string_view project, int64_t run_id) {
  return absl::StrCat(PageLink("run", project), "&id=", run_id);
}

std::string CommitsLink(absl::string_view project, absl::string_view branch,
                        absl::string_view base, absl::string_view head) {
  return absl::StrCat(PageLink("commits", project), QueryPart("base", base),
                      QueryPart("head", head), QueryPart("branch", branch));
}

}  // namespace benchwatch::report
