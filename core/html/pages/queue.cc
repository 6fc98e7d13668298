#include "core/html/pages/queue.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/html/layout.h"
#include "core/html/plots/svg.h"
#include "core/html/references.h"
#include "core/report/incident.h"
#include "core/report/incident_sentences.h"
#include "core/report/links.h"
#include "core/report/numbers.h"
#include "core/report/verdicts.h"
#include "core/report/words.h"

namespace benchwatch::html {
namespace {

// The part of a project's address that asks for `view`.
std::string QueryOfView(const QueueView& view) {
  return absl::StrCat(
      report::QueryPart("state", view.only_pull_requests ? kPullRequestList
                                 : view.list != nullptr  ? view.list->word
                                                         : ""),
      report::QueryPart("sort", view.order != nullptr ? view.order->word : ""),
      report::QueryPart("assignee", view.assignee));
}

std::string AddressOfView(const Site& site, const QueueView& view) {
  if (!site.served) return "";
  return report::ProjectLink(site.project, site.branch) + QueryOfView(view);
}

// A heading with a list's size: "37", or "21–37 of 37" for a part of it.
Html CountedHeading(const char* heading, int offset, int shown, int total) {
  const std::string all = report::FormatInteger(std::max(total, shown));
  return {
      heading, " ",
      Box("span", "faint",
          shown >= total ? all
                         : absl::StrCat(report::FormatInteger(offset + 1), "–",
                                        report::FormatInteger(offset + shown),
                                        " of ", all))};
}

// A bar that is full for a twofold change.
Html PlotSize(const v1::Finding& finding) {
  if (!finding.has_change() || finding.kind() == v1::KIND_SPREAD) return {};
  const double factor = std::max(1 + finding.change(), 1e-3);
  const double share = std::abs(std::log(factor)) / std::log(2);
  return Drawing(
      72, 8, "",
      {Rectangle({0, 1}, {1, 0}, "wash faint"),
       Rectangle({0, 1}, {std::max(share, 0.03), 0},
                 "solid " + ToneClass(report::EffectTone(finding)))});
}

Html IncidentTable(const Site& site, const QueueView& view,
                   const v1::ListIncidentsResponse& list) {
  using report::Column;
  constexpr int kLongestSubject = 100;
  constexpr size_t kMostEnvironments = 3;
  HtmlTable html_table({.columns = {{"incident"},
                                    {"largest finding", Column::kFullName},
                                    {"change", Column::kRight},
                                    {.optional = true},
                                    {"commit"},
                                    {"date"},
                                    {"triage", Column::kProse}}});
  for (const v1::Incident& incident : list.incidents()) {
    const std::string address = site.AddressOfIncident(incident.id());
    Html name;
    Html change;
    Html bar;
    if (!incident.findings().empty()) {
      const v1::Finding& largest = *report::ByUrgency(incident).front();
      name = Link(address, report::LabelFinding(
                               largest, report::Labeler(incident.findings())));
      change = report::DescribeChange(largest);
      bar = PlotSize(largest);
      const std::string rest = report::DescribeRest(incident, {&largest});
      if (!rest.empty()) name += {" ", Box("span", "faint whole", rest)};
    }
    const auto& environments = incident.environments();
    const std::string places = report::JoinWords(
        {environments.begin(), environments.end()}, kMostEnvironments);
    name += Box("small", "",
                JoinHtmlFacts({places.empty() ? "" : "on " + places,
                               report::Text(report::BlamedSubject(incident))
                                   .Shortened(kLongestSubject)}));
    const std::string& assignee = incident.assignee();
    html_table.rows.push_back(
        {Link(address, absl::StrCat("#", incident.id())), name, change, bar,
         OriginLink(site, incident),
         Box("span", "faint", report::DateOfOrigin(incident)),
         JoinHtmlFacts(
             {report::DispositionWords(incident.disposition()),
              assignee.empty()
                  ? Html()
                  : Link(AddressOfView(
                             site, {.order = view.order, .assignee = assignee}),
                         assignee),
              incident.bug().empty() ? Html()
                                     : BugLink(site, incident.bug())})});
  }
  return html_table.Draw();
}

Html OrderChips(const Site& site, QueueView view,
                const ListedIncidents& listed) {
  const IncidentOrder present = view.OrderOf(listed);
  Html chips;
  for (const OrderChoice& choice : kOrderChoices) {
    view.order = &choice;
    chips +=
        Chip(AddressOfView(site, view), choice.label, choice.order == present);
  }
  return Tag("nav", {{"class", "chips"}, {"aria-label", "Order"}}, chips);
}

Html IncidentSection(const Site& site, const Queue& queue, IncidentList which) {
  const auto found = queue.incidents.find(which);
  if (found == queue.incidents.end() || found->second.incidents().empty())
    return {};
  const v1::ListIncidentsResponse& list = found->second;
  const ListedIncidents& listed =
      *std::ranges::find(kIncidentLists, which, &ListedIncidents::list);
  // The choice holds for all lists, and stands above the first long enough.
  const bool offers_orders =
      site.served &&
      found == std::ranges::find_if(queue.incidents, [](const auto& entry) {
        return entry.second.total_size() > 1;
      });
  QueueView rest = queue.view;
  rest.list = &listed;
  return Section(CountedHeading(listed.heading, list.offset(),
                                list.incidents_size(), list.total_size()),
                 {offers_orders ? OrderChips(site, queue.view, listed) : Html(),
                  IncidentTable(site, queue.view, list),
                  MoreOfList(site, QueryOfView(rest), list.next_page_token(),
                             absl::StrCat(listed.word, " incidents"))});
}

// The headline, with its verdict in colour.
Html DescribeHead(const v1::HeadSummary& head) {
  if (head.verdict() == v1::VERDICT_UNSPECIFIED)
    return Box("span", "faint", "Not judged yet. Open it, or reload.");
  const std::string& line = head.headline();
  const size_t end = line.find(':') + 1;
  return report::Text(line.substr(0, end),
                      absl::StartsWith(line, "✓")
                          ? report::Tone::kGood
                          : report::VerdictTone(head.verdict()))
      .Add(line.substr(end));
}

bool AwaitsDecision(const v1::HeadSummary& head) {
  return report::PullRequestNeedsDecision(head.verdict(), head.disposition());
}

Html PullRequestSection(const Site& site,
                        const v1::ListPullRequestsResponse& list) {
  using report::Column;
  std::vector<v1::HeadSummary> heads(list.pull_requests().begin(),
                                     list.pull_requests().end());
  if (heads.empty()) return {};
  std::ranges::stable_partition(heads, AwaitsDecision);
  HtmlTable html_table({.columns = {{"pull request"},
                                    {"verdict", Column::kFullName},
                                    {"last run (UTC)"},
                                    {"triage", Column::kProse}}});
  for (const v1::HeadSummary& head : heads) {
    const int number = head.pull_request();
    const std::string& target = head.target_branch();
    html_table.rows.push_back(
        {Link(report::PullRequestLink(site.project, number, ""),
              absl::StrCat("#", number)),
         Html{DescribeHead(head),
              Box("small", "",
                  JoinHtmlFacts({head.branch(),
                                 target.empty() ? "" : "into " + target,
                                 PullRequestOnForge(site, number)}))},
         Box("span", "faint", report::FormatTime(head.run_time())),
         JoinHtmlFacts({AwaitsDecision(head)
                            ? Box("span", "caution", "needs a decision")
                            : report::DispositionWords(head.disposition()),
                        head.assignee()})});
  }
  const Html heading =
      CountedHeading("Recent pull requests", list.offset(),
                     list.pull_requests_size(), list.total_size());
  const Html more = MoreOfList(site, QueryOfView({.only_pull_requests = true}),
                               list.next_page_token(), "pull requests");
  return Tag("div", {{"id", "pull-requests"}},
             Section(heading, {html_table.Draw(), more}));
}

// Says what a narrowed page leaves out, and if nothing is left.
Html DescribeNarrowing(const Site& site, const Queue& queue) {
  const QueueView& view = queue.view;
  if (!view.IsNarrowed()) return {};
  const bool is_empty =
      queue.pull_requests.pull_requests().empty() &&
      std::ranges::all_of(queue.incidents, [](const auto& entry) {
        return entry.second.incidents().empty();
      });
  const std::string whose =
      view.assignee.empty() ? "" : " assigned to " + view.assignee;
  return Box("p", is_empty ? "card" : "",
             {is_empty        ? absl::StrCat("This list has no ",
                                      view.only_pull_requests ? "pull requests"
                                                                     : "incidents",
                                             whose, ". ")
              : whose.empty() ? ""
                              : "Only the incidents" + whose + ". ",
              Link(AddressOfView(site, {.order = view.order}),
                   "See the whole queue.")});
}

bool HeadFails(const v1::HeadSummary& head) {
  return head.verdict() == v1::VERDICT_FAILED || head.failing_count() > 0;
}

bool HeadIsSlower(const v1::HeadSummary& head) {
  return head.verdict() == v1::VERDICT_REGRESSION;
}

bool HeadIsInDoubt(const v1::HeadSummary& head) {
  return head.verdict() == v1::VERDICT_SUSPECT ||
         head.verdict() == v1::VERDICT_UNSPECIFIED;
}

// A paragraph for each environment whose newest run is not known to be well.
Html DescribeNewestRuns(const Site& site, const Queue& queue) {
  Html paragraphs;
  for (const v1::HeadSummary& head : queue.newest_runs.heads()) {
    if (!HeadFails(head) && !HeadIsSlower(head) && !HeadIsInDoubt(head))
      continue;
    const std::string address =
        absl::StrCat("comparison?project=", report::EscapeUrlPart(site.project),
                     report::QueryPart("head", head.commit()),
                     report::QueryPart("environment", head.environment()));
    // The headline passes over a failure that the base has too.
    const bool still_fails =
        head.failing_count() > 0 && head.verdict() != v1::VERDICT_FAILED;
    const Html failures =
        report::Text("✗ Still failing:", report::Tone::kBad)
            .Add(" " + report::FormatCount(head.failing_count(), "benchmark"));
    paragraphs +=
        Box("p", "",
            {Link(address, "The newest run on " + head.environment()), ", of ",
             CommitLink(site, head.commit()), ": ",
             JoinHtmlFacts({!still_fails || report::IsSlowdown(head.verdict())
                                ? DescribeHead(head)
                                : Html(),
                            still_fails ? failures : Html()})});
  }
  return paragraphs;
}

Html DescribeWaitingPullRequests(const Queue& queue) {
  const auto count = std::ranges::count_if(queue.pull_requests.pull_requests(),
                                           AwaitsDecision);
  if (count == 0) return {};
  return Box("p", "",
             {Link("#pull-requests",
                   report::FormatCount(count, "recent pull request")),
              count > 1 ? " need" : " needs", " a decision."});
}

report::Text QueueHeadline(const Queue& queue) {
  using report::Tone;
  const auto count = [&queue](IncidentList list) {
    const auto found = queue.incidents.find(list);
    return found == queue.incidents.end()
               ? 0
               : std::max(found->second.total_size(),
                          found->second.incidents_size());
  };
  const int undecided = count(IncidentList::kUndecided);
  const int decided = count(IncidentList::kDecided);
  if (const int open = undecided + decided + count(IncidentList::kOpen);
      open > 0) {
    report::Text headline("● " + report::FormatCount(open, "open incident"),
                          Tone::kBad);
    if (undecided + decided == 0) return headline;
    return headline.Add(absl::StrCat(
        " · ", undecided == 0 ? "none" : report::FormatInteger(undecided),
        undecided > 1 ? " need" : " needs", " a decision"));
  }
  const auto& heads = queue.newest_runs.heads();
  if (std::ranges::any_of(heads, HeadFails))
    return {"✗ The newest run fails", Tone::kBad};
  if (std::ranges::any_of(heads, HeadIsSlower))
    return {"✗ The newest run got worse", Tone::kBad};
  if (queue.incidents.empty()) return {"? Not examined", Tone::kCaution};
  if (const int waiting = count(IncidentList::kProvisional); waiting > 0) {
    return {absl::StrCat("◌ ", report::FormatCount(waiting, "incident"),
                         waiting > 1 ? " wait" : " waits", " for confirmation"),
            Tone::kCaution};
  }
  if (std::ranges::any_of(heads, HeadIsInDoubt))
    return {"? The newest run needs a look", Tone::kCaution};
  return {"✓ No open incidents", Tone::kGood};
}

}  // namespace

IncidentOrder QueueView::OrderOf(const ListedIncidents& listed) const {
  if (order != nullptr) return order->order;
  return listed.list == IncidentList::kRecovered
             ? v1::ListIncidentsRequest::ORDER_UNSPECIFIED
             : v1::ListIncidentsRequest::ORDER_SIZE;
}

Html QueueBanner(const Site& site, const Queue& queue,
                 const std::string& caveat) {
  if (queue.incidents.empty() && caveat.empty()) return {};
  return Banner(
      QueueHeadline(queue),
      {DescribeNewestRuns(site, queue), DescribeWaitingPullRequests(queue),
       queue.incidents.empty() ? Box("p", "", caveat) : Remark(caveat)});
}

Html QueueSections(const Site& site, const Queue& queue) {
  return {DescribeNarrowing(site, queue),
          IncidentSection(site, queue, IncidentList::kUndecided),
          IncidentSection(site, queue, IncidentList::kOpen),
          PullRequestSection(site, queue.pull_requests),
          IncidentSection(site, queue, IncidentList::kDecided),
          IncidentSection(site, queue, IncidentList::kProvisional)};
}

Html RecoveredSection(const Site& site, const Queue& queue) {
  return IncidentSection(site, queue, IncidentList::kRecovered);
}

Html MoreOfList(const Site& site, const std::string& filter,
                const std::string& token, const std::string& what) {
  if (token.empty()) return {};
  if (!site.served) {
    return Remark({"There are more ", what, ". A higher ",
                   Box("code", "", "--limit"), " includes them."});
  }
  const std::string address =
      absl::StrCat(report::ProjectLink(site.project, site.branch), filter,
                   report::QueryPart("page", token));
  return Box("nav", "chips", Chip(address, {"More ", what, " →"}, false));
}

}  // namespace benchwatch::html
