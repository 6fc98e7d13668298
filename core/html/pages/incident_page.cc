#include "core/html/pages/incident_page.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/html/layout.h"
#include "core/html/pages/finding_parts.h"
#include "core/html/pages/triage_forms.h"
#include "core/html/plots/flame_graph.h"
#include "core/html/plots/history_plot.h"
#include "core/html/references.h"
#include "core/report/history.h"
#include "core/report/incident.h"
#include "core/report/incident_sentences.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::html {
namespace {

std::string DescribePlace(const v1::Incident& incident,
                          const v1::Finding& finding) {
  return report::JoinFacts(
      {finding.commit() == incident.commit() || finding.has_rerun_time()
           ? ""
           : report::AtOrigin(finding),
       report::ExplainFinding(finding),
       report::DescribeProgress(finding, v1::STATE_UNSPECIFIED)});
}

// Nothing unless `whole` has the finding's commit.
Html FindingCard(const Site& site, const v1::Incident& incident,
                 const v1::Finding& finding, const report::Text& name,
                 const v1::Series& whole) {
  const v1::Series near = PointsAround(whole, finding);
  const int at = report::PointOfFinding(near, finding);
  if (at == near.points_size()) return {};
  return Card(Link(site.AddressOf(whole), name),
              report::DescribeChange(finding),
              {Remark(LinkMentions(site, DescribePlace(incident, finding))),
               Box("div", "split",
                   {PlotHistory(site, near, {{at, &finding}}, 150,
                                MarkLabels::kChanges),
                    PlotBeforeAndAfter(site, near, finding, at)})});
}

Html FindingCards(const Site& site, const v1::Incident& incident, size_t most,
                  const SeriesList& histories) {
  const report::Labeler label(incident.findings());
  Html cards;
  for (const v1::Finding* finding : FindingsToDraw(incident, most)) {
    for (const v1::Series& series : histories) {
      if (!IsSameSeries(series, *finding)) continue;
      const Html card =
          FindingCard(site, incident, *finding, label(*finding), series);
      cards += card;
      if (!card.empty()) break;
    }
  }
  return cards;
}

Html DescribeCulprit(const Site& site, const v1::Incident& incident) {
  if (incident.has_rerun_time()) return {};
  return site.CommitOf(incident.commit()).subject().empty()
             ? Html(report::BlamedSubject(incident))
             : CommitWithSubject(site, incident.commit());
}

// The commits that may have caused it, and a link to their diff.
Html SuspectCommits(const Site& site, const v1::Incident& incident) {
  const std::string& last = incident.first_bad_commit();
  if (incident.has_rerun_time() || !site.commits.contains(last)) return {};
  return Section(incident.commit_count() > 1
                     ? "The cause is among these commits"
                     : "The commit",
                 CommitList(site, incident.last_good_commit(), last));
}

Html AllFindings(const Site& site, const v1::Incident& incident) {
  const report::Labeler label(incident.findings());
  report::Table table =
      MakeHeadedFindingTable({{"benchmark", report::Column::kFullName}});
  for (const v1::Finding& finding : incident.findings()) {
    report::AddFindingRow({report::LabelFinding(finding, label)}, {&finding},
                          incident.state(), table);
  }
  HtmlTable html_table(table);
  for (size_t row = 0; const v1::Finding& finding : incident.findings()) {
    html_table.rows[row].back() = LinkMentions(site, table.rows[row].back());
    html_table.LinkName(row++, site.AddressOf(SeriesOf(finding)));
  }
  return {html_table.Draw(),
          OmittedRemark(
              std::max(0, incident.finding_count() - incident.findings_size()),
              "finding")};
}

}  // namespace

v1::Series PointsAround(const v1::Series& series, const v1::Finding& finding) {
  const int at = report::PointOfFinding(series, finding);
  const int after = finding.kind() == v1::KIND_DRIFT
                        ? std::max(kCommitsAround, finding.points_after())
                        : kCommitsAround;
  v1::Series near = SeriesOf(series);
  if (series.has_budget()) near.set_budget(series.budget());
  near.mutable_points()->Add(
      series.points().begin() + std::max(0, at - kCommitsAround),
      series.points().begin() + std::min(series.points_size(), at + after));
  return near;
}

report::FindingList FindingsToDraw(const v1::Incident& incident, size_t most) {
  report::FindingList all;
  for (const v1::Finding* finding : report::ByUrgency(incident)) {
    const auto repeats = [finding](const v1::Finding* earlier) {
      return IsSameSeries(*earlier, *finding);
    };
    if (!finding->benchmark().empty() && std::ranges::none_of(all, repeats))
      all.push_back(finding);
  }
  const std::vector<report::FindingList> sweeps = report::FoldSweeps(all);
  report::FindingList chosen;
  for (size_t rank = 0; chosen.size() < std::min(most, all.size()); ++rank) {
    for (const report::FindingList& sweep : sweeps) {
      if (rank < sweep.size() && chosen.size() < most)
        chosen.push_back(sweep[rank]);
    }
  }
  return chosen;
}

Html IncidentPageBody(const Site& site, const v1::Incident& incident,
                      size_t most, const SeriesList& histories) {
  const auto& environments = incident.environments();
  const report::Text headline = report::IncidentHeadline(incident);
  return {
      Heading(
          absl::StrCat("Incident ", incident.id()),
          report::JoinFacts(
              {incident.branch(), report::DateOfOrigin(incident),
               report::JoinWords({environments.begin(), environments.end()}),
               incident.imported() ? "from imported history" : ""})),
      Banner(headline, LinkMentions(site, headline),
             {Box("p", "", DescribeCulprit(site, incident)),
              LinkedParagraphs(site, report::DescribeCircumstances(incident))}),
      IncidentTriageCard(site, incident),
      FindingCards(site, incident, most, histories),
      AttributionSection(incident),
      SuspectCommits(site, incident),
      Section("All findings", AllFindings(site, incident))};
}

std::string IncidentPage(const Site& site, const IncidentDetails& details) {
  return Document(site, absl::StrCat("Incident ", details.incident.id()),
                  {IncidentPageBody(site, details.incident, kFindingsDrawn,
                                    details.histories),
                   RunsSection(site, "Runs of its commit", details.runs)});
}

}  // namespace benchwatch::html
