// Chooses and sorts incidents, for files and the server alike.
#ifndef CORE_PAGES_INCIDENT_QUEUE_H_
#define CORE_PAGES_INCIDENT_QUEUE_H_

#include <cstdint>
#include <vector>

#include "benchwatch/v1/statistics.pb.h"

namespace benchwatch::pages {

// The page of at most `limit` incidents, from `offset` on, of those that match
// the request's `decided` and `assignee`, in its order. `incidents` come newest
// first, with their triage. It sets all but the next page's token.
v1::ListIncidentsResponse PageOfIncidents(
    std::vector<v1::Incident> incidents,
    const v1::ListIncidentsRequest& request, int64_t offset, int limit);

}  // namespace benchwatch::pages

#endif  // CORE_PAGES_INCIDENT_QUEUE_H_
