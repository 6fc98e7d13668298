#include "core/html/site.h"

#include "absl/strings/str_cat.h"
#include "core/model/digest.h"
#include "core/report/links.h"

namespace benchwatch::html {
namespace {

std::string AddressInFile(const Site& site, const std::string& anchor) {
  return site.anchors.contains(anchor) ? "#" + anchor : "";
}

}  // namespace

std::string AnchorOf(const v1::Series& series) {
  constexpr size_t kDigits = 16;
  return "series-" + model::Digest()
                         .AddText(series.environment())
                         .AddText(model::SeriesKey(series))
                         .Finish()
                         .substr(0, kDigits);
}

std::string AnchorOfIncident(int64_t id) {
  return absl::StrCat("incident-", id);
}

std::string Site::AddressOf(const v1::Series& series) const {
  if (series.benchmark().empty()) return "";
  return served ? report::SeriesLink(project, branch, series) +
                      report::QueryPart("unit", series.unit())
                : AddressInFile(*this, AnchorOf(series));
}

std::string Site::AddressOfIncident(int64_t id) const {
  return served ? report::IncidentLink(project, branch, id)
                : AddressInFile(*this, AnchorOfIncident(id));
}

std::string Site::AddressOfRun(int64_t id) const {
  return served && id > 0 ? report::RunPageLink(project, id) : "";
}

const v1::Commit& Site::CommitOf(const std::string& revision) const {
  const auto found = commits.find(revision);
  return found == commits.end() ? v1::Commit::default_instance()
                                : found->second;
}

}  // namespace benchwatch::html
