#include "core/pages/file_source.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "core/model/name_matcher.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/pages/incident_queue.h"
#include "core/query/attribution.h"
#include "core/query/commits.h"
#include "core/query/detect.h"
#include "core/query/histories.h"
#include "core/report/findings.h"

namespace benchwatch::pages {
namespace {

// In place of a server's page token. It only says that a list was cut short.
constexpr char kListGoesOn[] = "more";

// `named` is a Series or a Finding.
template <typename Named>
std::string KeyInBranch(const Named& named) {
  return named.environment() + "\n" + model::SeriesKey(named);
}

void NumberIncidents(v1::Detection& detection) {
  std::map<std::string, int64_t> ids;
  int64_t id = detection.incidents_size();
  for (v1::Incident& incident : *detection.mutable_incidents()) {
    incident.set_id(id--);
    for (const v1::Finding& finding : incident.findings())
      ids[report::FindingKey(finding)] = incident.id();
  }
  for (v1::Finding& finding : *detection.mutable_changes())
    finding.set_incident_id(ids[report::FindingKey(finding)]);
}

}  // namespace

absl::StatusOr<FileSource> FileSource::Create(query::RunStore& store,
                                              const std::string& branch) {
  FileSource source(store);
  ASSIGN_OR_RETURN(source.detection_, query::Detect(store, branch));
  NumberIncidents(source.detection_);
  if (std::ranges::any_of(store.index().runs(), [](const auto& entry) {
        return !entry.run->profiles().empty();
      })) {
    for (v1::Incident& incident : *source.detection_.mutable_incidents()) {
      RETURN_IF_ERROR(query::AttributeFindings(store, incident));
    }
  }
  v1::ListHistoriesRequest request;
  request.set_branch(branch);
  request.set_with_trials(true);
  RETURN_IF_ERROR(
      query::ListHistories(store, request, {}, source.all_).status());
  for (int i = 0; i < source.all_.series_size(); ++i)
    source.indices_[KeyInBranch(source.all_.series(i))] = i;
  return source;
}

absl::StatusOr<v1::ListHistoriesResponse> FileSource::ListSeries(
    const v1::ListHistoriesRequest& request, int limit) {
  const model::NameMatcher matches(request.benchmark(), all_.series());
  std::set<int> chosen;
  bool more = false;
  const auto offer = [&](int index) {
    const v1::Series& series = all_.series(index);
    if (series.points().empty() || chosen.contains(index) || !matches(series))
      return;
    more = std::ssize(chosen) == limit;
    if (!more) chosen.insert(index);
  };
  for (int i = detection_.changes_size(); i-- > 0 && !more;) {
    const auto found = indices_.find(KeyInBranch(detection_.changes(i)));
    if (found != indices_.end()) offer(found->second);
  }
  for (int i = 0; i < all_.series_size() && !more; ++i) offer(i);

  v1::ListHistoriesResponse list;
  list.set_branch(all_.branch());
  list.set_order_approximate(all_.order_approximate());
  if (more) list.set_next_page_token(kListGoesOn);
  for (const int index : chosen) *list.add_series() = all_.series(index);
  return list;
}

absl::StatusOr<v1::ListFindingsResponse> FileSource::ListFindings(
    const v1::ListFindingsRequest& /*request*/, int /*limit*/) {
  v1::ListFindingsResponse list;
  *list.mutable_findings() = detection_.changes();
  return list;
}

absl::StatusOr<v1::ListIncidentsResponse> FileSource::ListIncidents(
    const v1::ListIncidentsRequest& request, int limit) {
  std::vector<v1::Incident> incidents;
  for (const v1::Incident& incident : detection_.incidents()) {
    if (incident.state() == request.state()) incidents.push_back(incident);
  }
  v1::ListIncidentsResponse list =
      PageOfIncidents(std::move(incidents), request, 0, limit);
  if (list.total_size() > limit) list.set_next_page_token(kListGoesOn);
  return list;
}

absl::StatusOr<html::SeriesList> FileSource::HistoryAround(
    const v1::Finding& finding) {
  html::SeriesList list;
  const auto found = indices_.find(KeyInBranch(finding));
  if (found != indices_.end())
    *list.Add() = html::PointsAround(all_.series(found->second), finding);
  return list;
}

absl::StatusOr<v1::DescribeCommitsResponse> FileSource::DescribeCommits(
    const v1::DescribeCommitsRequest& request) {
  v1::DescribeCommitsRequest on_branch = request;
  on_branch.set_branch(all_.branch());
  return query::DescribeCommits(*store_, on_branch);
}

}  // namespace benchwatch::pages
