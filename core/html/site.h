// Where links lead: to a server's pages, or to the parts of one file.
#ifndef CORE_HTML_SITE_H_
#define CORE_HTML_SITE_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "benchwatch/v1/repository.pb.h"
#include "benchwatch/v1/series.pb.h"
#include "core/html/viewer.h"
#include "core/model/series.h"
#include "core/report/forge_links.h"

namespace benchwatch::html {

// The series that a Finding, a Row or a Measurement names, without points.
template <typename Named>
v1::Series SeriesOf(const Named& named) {
  v1::Series series;
  model::CopySeriesFields(named, &series);
  return series;
}

template <typename A, typename B>
bool IsSameSeries(const A& a, const B& b) {
  return a.benchmark() == b.benchmark() && a.environment() == b.environment() &&
         model::SeriesKey(a) == model::SeriesKey(b);
}

// The id of the part of a document that shows it.
std::string AnchorOf(const v1::Series& series);
std::string AnchorOfIncident(int64_t id);

// How many commits the page of a range lists.
inline constexpr int kMostListedCommits = 1000;

// Makes the links of a served page (URLs) or of a report file (anchors).
struct Site {
  // These are empty where a file does not hold what is asked for.
  std::string AddressOf(const v1::Series& series) const;
  std::string AddressOfIncident(int64_t id) const;
  std::string AddressOfRun(int64_t id) const;

  // Empty unless `commits` has it.
  const v1::Commit& CommitOf(const std::string& revision) const;

  // For a report on local files, this holds their names.
  std::string project;
  // Empty means the default branch.
  std::string branch;
  // True on the server, and false in a report file.
  bool served = false;
  // The anchors that a file has.
  std::set<std::string> anchors;
  // The project's repository. May be empty.
  report::ForgeLinks forge;
  // What is known of the commits that the page names, and of its ranges by
  // their base and head. pages::CommitLoader fills them.
  std::map<std::string, v1::Commit> commits;
  std::map<std::pair<std::string, std::string>, v1::CommitRange> ranges;
  // Set on a project's served pages, which alone have forms.
  std::optional<Viewer> viewer;
  // The way from a served page to the list of projects.
  std::string root = "./";
};

}  // namespace benchwatch::html

#endif  // CORE_HTML_SITE_H_
