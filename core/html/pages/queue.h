// What needs attention on a branch: the top of a project's page.
#ifndef CORE_HTML_PAGES_QUEUE_H_
#define CORE_HTML_PAGES_QUEUE_H_

#include <array>
#include <map>
#include <optional>
#include <string>

#include "benchwatch/v1/statistics.pb.h"
#include "benchwatch/v1/triage.pb.h"
#include "core/html/markup.h"
#include "core/html/site.h"

namespace benchwatch::html {

using IncidentOrder = v1::ListIncidentsRequest::Order;

struct OrderChoice {
  IncidentOrder order;
  // As an address spells it.
  const char* word;
  const char* label;
};

inline constexpr std::array<OrderChoice, 4> kOrderChoices = {
    {{v1::ListIncidentsRequest::ORDER_SIZE, "size", "Largest"},
     {v1::ListIncidentsRequest::ORDER_AGE, "age", "Oldest"},
     {v1::ListIncidentsRequest::ORDER_UNSPECIFIED, "newest", "Newest"},
     {v1::ListIncidentsRequest::ORDER_ASSIGNEE, "assignee", "Assignee"}}};

// In the order of the page. kOpen is the two before it as one.
enum class IncidentList {
  kUndecided,
  kDecided,
  kOpen,
  kProvisional,
  kRecovered
};

struct ListedIncidents {
  IncidentList list;
  // As an address spells it.
  const char* word;
  const char* heading;
  v1::State state;
  // As in ListIncidentsRequest.
  std::optional<bool> decided;
};

inline constexpr std::array<ListedIncidents, 5> kIncidentLists = {
    {{IncidentList::kUndecided, "undecided", "Needs a decision", v1::STATE_OPEN,
      false},
     {IncidentList::kDecided, "decided", "Decided and still open",
      v1::STATE_OPEN, true},
     {IncidentList::kOpen, "open", "Open incidents", v1::STATE_OPEN, {}},
     {IncidentList::kProvisional,
      "provisional",
      "Waiting for confirmation",
      v1::STATE_PROVISIONAL,
      {}},
     {IncidentList::kRecovered,
      "recovered",
      "Recovered incidents",
      v1::STATE_RECOVERED,
      {}}}};

// The value of "state" in the address of the list of pull requests.
inline constexpr char kPullRequestList[] = "pull-requests";

// What an address asks of the queue. With nothing set, the start of each list.
struct QueueView {
  // Null for all lists.
  const ListedIncidents* list = nullptr;
  bool only_pull_requests = false;
  // Null for each list's own order.
  const OrderChoice* order = nullptr;
  // Only this person's incidents.
  std::string assignee;

  // Whether the page shows only a part of the queue, and nothing else.
  bool IsNarrowed() const {
    return list != nullptr || only_pull_requests || !assignee.empty();
  }
  // The largest first, but of recovered incidents the newest.
  IncidentOrder OrderOf(const ListedIncidents& listed) const;
};

// What is empty is left out of the page.
struct Queue {
  QueueView view;
  // One page of each list that was asked for.
  std::map<IncidentList, v1::ListIncidentsResponse> incidents;
  v1::ListPullRequestsResponse pull_requests;
  v1::JudgeNewestRunsResponse newest_runs;
};

// How the branch stands. `caveat` says why its incidents may be incomplete.
Html QueueBanner(const Site& site, const Queue& queue,
                 const std::string& caveat);

// All lists but that of recovered incidents, with what needs a decision first.
Html QueueSections(const Site& site, const Queue& queue);
Html RecoveredSection(const Site& site, const Queue& queue);

// A link to the rest of a list, which `filter` chooses, or else a remark.
Html MoreOfList(const Site& site, const std::string& filter,
                const std::string& token, const std::string& what);

}  // namespace benchwatch::html

#endif  // CORE_HTML_PAGES_QUEUE_H_
