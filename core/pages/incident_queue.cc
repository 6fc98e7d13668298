#include "core/pages/incident_queue.h"

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/analysis/incidents/incident_state.h"
#include "core/model/triage.h"
#include "core/report/incident.h"

namespace benchwatch::pages {
namespace {

bool IsAskedFor(const v1::Incident& incident,
                const v1::ListIncidentsRequest& request) {
  return (!request.has_decided() ||
          request.decided() == model::IsDecided(incident.disposition())) &&
         (request.assignee().empty() ||
          absl::EqualsIgnoreCase(request.assignee(), incident.assignee()));
}

// That of the finding which stands for the incident in a list.
double SizeOfIncident(const v1::Incident& incident) {
  return incident.findings().empty()
             ? 0
             : analysis::LossOf(*report::ByUrgency(incident).front());
}

// The least comes first. Its last part is the incident's place in the input.
using QueueKey = std::tuple<bool, std::string, double, int>;

QueueKey KeyInQueue(const v1::Incident& incident, int place,
                    v1::ListIncidentsRequest::Order order) {
  switch (order) {
    case v1::ListIncidentsRequest::ORDER_SIZE:
      return {false, "", -SizeOfIncident(incident), place};
    case v1::ListIncidentsRequest::ORDER_AGE:
      return {false, "", -place, place};
    case v1::ListIncidentsRequest::ORDER_ASSIGNEE:
      return {incident.assignee().empty(),
              absl::AsciiStrToLower(incident.assignee()),
              -SizeOfIncident(incident), place};
    default:
      return {false, "", 0, place};
  }
}

}  // namespace

v1::ListIncidentsResponse PageOfIncidents(
    std::vector<v1::Incident> incidents,
    const v1::ListIncidentsRequest& request, int64_t offset, int limit) {
  std::vector<QueueKey> keys;
  for (int place = 0; place < std::ssize(incidents); ++place) {
    if (IsAskedFor(incidents[place], request))
      keys.push_back(KeyInQueue(incidents[place], place, request.order()));
  }
  std::ranges::sort(keys);
  v1::ListIncidentsResponse page;
  page.set_total_size(static_cast<int>(keys.size()));
  page.set_offset(
      static_cast<int>(std::min<int64_t>(offset, page.total_size())));
  for (int i = page.offset();
       i < page.total_size() && page.incidents_size() < limit; ++i) {
    *page.add_incidents() = std::move(incidents[std::get<int>(keys[i])]);
  }
  return page;
}

}  // namespace benchwatch::pages
