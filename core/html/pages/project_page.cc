#include "core/html/pages/project_page.h"

#include "core/html/layout.h"
#include "core/html/pages/incident_page.h"
#include "core/html/pages/sweep_page.h"
#include "core/html/pages/triage_forms.h"
#include "core/model/text.h"
#include "core/report/links.h"

namespace benchwatch::html {
namespace {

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
  chips += Chip(report::CompareFormLink(site.project, site.branch), "Compare…",
                false);
  return Tag("nav", {{"class", "chips"}, {"aria-label", "Branches"}}, chips);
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

Html ProjectSweeps(const Site& site, const Overview& overview) {
  // A served page links to the others.
  return site.served ? NewestSweeps(site, overview.histories.swept, 2)
                     : NewestSweeps(site, overview.histories.list, 24);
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
          overview.partial
              ? Html()
              : QueueBanner(site, overview.queue, overview.histories.caveat),
          QueueSections(site, overview.queue),
          ProjectSweeps(site, overview),
          BenchmarkSection(site, overview),
          RecoveredSection(site, overview.queue),
          RunsSection(site, "Recent runs", overview.runs.runs())};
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
  for (const auto& [which, list] : overview.queue.incidents) {
    for (const v1::Incident& incident : list.incidents())
      site.anchors.insert(AnchorOfIncident(incident.id()));
  }
  Html pages = Box("div", "overview", ProjectPageBody(site, overview));
  for (const auto& [which, list] : overview.queue.incidents) {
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
