#include "core/html/pages/project_page.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "core/html/layout.h"
#include "core/html/pages/incident_page.h"
#include "core/model/text.h"
#include "core/report/links.h"
#include "core/report/numbers.h"
#include "core/report/runs.h"
#include "core/report/words.h"

namespace benchwatch::html {
namespace {

constexpr int kRecentRows = 8;

// A link to the rest of a list, which `filter` chooses, or else a remark.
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

Html BranchChips(const Site& site, const v1::ListBranchesResponse& list) {
  Html chips;
  for (const v1::Branch& branch : list.branches()) {
    chips += Chip(report::ProjectLink(site.project,
                                      branch.is_default() ? "" : branch.name()),
                  branch.name(),
                  site.branch.empty() ? branch.is_default()
                                      : site.branch == branch.name());
  }
  if (chips.empty()) return {};
  return Tag("nav", {{"class", "chips"}, {"aria-label", "Branches"}}, chips);
}

Html StatusBanner(const Overview& overview) {
  using report::Tone;
  const auto open = overview.incidents.find(v1::STATE_OPEN);
  const std::string& caveat = overview.histories.caveat;
  if (overview.partial || (open == overview.incidents.end() && caveat.empty()))
    return {};
  if (open == overview.incidents.end())
    return Banner({"? Not examined", Tone::kCaution}, Box("p", "", caveat));
  const v1::ListIncidentsResponse& list = open->second;
  if (list.incidents().empty())
    return Banner({"✓ No open incidents", Tone::kGood}, Remark(caveat));
  return Banner(
      {absl::StrCat(
           "● ", list.next_page_token().empty() ? "" : "More than ",
           report::FormatCount(list.incidents_size(), "open incident")),
       Tone::kBad},
      Remark(caveat));
}

Html IncidentSections(const Site& site, const Overview& overview,
                      bool recovered) {
  Html sections;
  for (const auto& [state, word, heading] : kListedStates) {
    const auto list = overview.incidents.find(state);
    if (list == overview.incidents.end() ||
        recovered != (state == v1::STATE_RECOVERED)) {
      continue;
    }
    sections +=
        Section(heading, {IncidentTable(site, list->second.incidents()),
                          MoreOfList(site, report::QueryPart("state", word),
                                     list->second.next_page_token(),
                                     absl::StrCat(word, " incidents"))});
  }
  return sections;
}

Html PullRequestTable(const Site& site, const model::Runs& runs) {
  HtmlTable html_table({.columns = {{"pull request"},
                                    {"branch", report::Column::kName},
                                    {"into", report::Column::kProse},
                                    {"last run (UTC)"}}});
  std::set<int> seen;
  for (const v1::Run& run : runs) {
    const int number = run.pull_request().number();
    if (number == 0 || std::ssize(seen) == kRecentRows ||
        !seen.insert(number).second) {
      continue;
    }
    html_table.rows.push_back(
        {Link(report::PullRequestLink(site.project, number, ""),
              absl::StrCat("#", number)),
         run.branch(), run.pull_request().target_branch(),
         Box("span", "faint", report::FormatTime(run.start_time()))});
  }
  return html_table.Draw();
}

Html RecentRunTable(const Site& site, const model::Runs& runs) {
  const model::Runs newest(runs.begin(),
                           runs.begin() + std::min(runs.size(), kRecentRows));
  HtmlTable html_table(report::MakeRunTable(newest));
  for (size_t row = 0; const v1::Run& run : newest)
    html_table.LinkName(row++, report::RunLink(site.project, run.id()));
  return html_table.Draw();
}

Html BenchmarkSection(const Site& site, const Overview& overview) {
  if (!overview.lists_series) return {};
  const v1::ListHistoriesResponse& list = overview.histories.list;
  const std::string like =
      overview.find.empty() ? "" : " named like " + model::Quote(overview.find);
  if (list.series().empty())
    return Box("p", "card", "There are no benchmarks" + like + ".");
  return Section("Benchmarks" + like,
                 {SeriesTable(site, list.series()),
                  MoreOfList(site, report::QueryPart("find", overview.find),
                             list.next_page_token(), "benchmarks")});
}

Html ProjectPageBody(const Site& site, const Overview& overview) {
  const bool has_chips = !overview.branches.branches().empty();
  return {Box("div", "masthead",
              {Box("div", "",
                   Heading(site.project,
                           has_chips ? "" : overview.histories.list.branch())),
               site.served ? SearchForm("project",
                                        {{"project", site.project},
                                         {"branch", site.branch}},
                                        overview.find)
                           : Html()}),
          BranchChips(site, overview.branches),
          StatusBanner(overview),
          IncidentSections(site, overview, /*recovered=*/false),
          Section("Recent pull requests",
                  PullRequestTable(site, overview.runs.runs())),
          BenchmarkSection(site, overview),
          IncidentSections(site, overview, /*recovered=*/true),
          Section("Recent runs", RecentRunTable(site, overview.runs.runs()))};
}

Html HiddenPage(const std::string& anchor, const Html& page) {
  return Tag("article", {{"class", "page"}, {"id", anchor}}, page);
}

}  // namespace

std::string ProjectPage(const Site& site, const Overview& overview) {
  return Document(site, "", ProjectPageBody(site, overview));
}

std::string ProjectFile(Site site, const Overview& overview) {
  const Histories& histories = overview.histories;
  for (const v1::Series& series : histories.list.series())
    site.anchors.insert(AnchorOf(series));
  for (const auto& [state, list] : overview.incidents) {
    for (const v1::Incident& incident : list.incidents())
      site.anchors.insert(AnchorOfIncident(incident.id()));
  }
  Html pages = Box("div", "overview", ProjectPageBody(site, overview));
  for (const auto& [state, list] : overview.incidents) {
    for (const v1::Incident& incident : list.incidents()) {
      pages += HiddenPage(
          AnchorOfIncident(incident.id()),
          IncidentPageBody(site, incident, kFindingsDrawnInFile,
                           overview.incident_histories.at(incident.id())));
    }
  }
  for (const v1::Series& series : histories.list.series()) {
    pages +=
        HiddenPage(AnchorOf(series), SeriesPageBody(site, series, histories));
  }
  return Document(site, "", pages);
}

std::string ProjectsPage(const v1::ListProjectsResponse& list, bool signed_in) {
  HtmlTable html_table({.columns = {{"project", report::Column::kFullName},
                                    {"default branch", report::Column::kName},
                                    {}}});
  for (const v1::Project& project : list.projects()) {
    html_table.rows.push_back(
        {Link(report::ProjectLink(project.name(), ""), project.name()),
         project.default_branch(),
         Box("span", "faint", project.public_() ? "public" : "")});
  }
  Html choices;
  if (!list.next_page_token().empty()) {
    choices += Chip("./?page=" + report::EscapeUrlPart(list.next_page_token()),
                    "More projects →", false);
  }
  if (!signed_in)
    choices += Chip("./?sign_in=1", "Sign in with a token", false);
  return Document(
      {.served = true}, "Projects",
      {Heading("Projects", {}),
       html_table.rows.empty()
           ? Box("p", "card",
                 {"There are none that you may read. The first ",
                  Box("code", "", "benchwatch submit"), " creates one."})
           : html_table.Draw(),
       Box("nav", "chips", choices)});
}

}  // namespace benchwatch::html
