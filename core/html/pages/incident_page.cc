#include "core/html/pages/incident_page.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "core/html/layout.h"
#include "core/html/pages/finding_parts.h"
#include "core/html/plots/flame_graph.h"
#include "core/html/plots/history_plot.h"
#include "core/html/plots/svg.h"
#include "core/report/history.h"
#include "core/report/incident.h"
#include "core/report/incident_sentences.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::html {
namespace {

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
  return Card(
      Link(site.AddressOf(whole), name), report::DescribeChange(finding),
      {Remark(DescribePlace(incident, finding)),
       Box("div", "split",
           {PlotHistory(near, {{at, &finding}}, 150, MarkLabels::kChanges),
            PlotBeforeAndAfter(near, finding, at)})});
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

Html AllFindings(const Site& site, const v1::Incident& incident) {
  const report::Labeler label(incident.findings());
  report::Table table =
      MakeHeadedFindingTable({{"benchmark", report::Column::kFullName}});
  for (const v1::Finding& finding : incident.findings()) {
    report::AddFindingRow({report::LabelFinding(finding, label)}, {&finding},
                          incident.state(), table);
  }
  HtmlTable html_table(table);
  for (size_t row = 0; const v1::Finding& finding : incident.findings())
    html_table.LinkName(row++, site.AddressOf(SeriesOf(finding)));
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
  return {
      Heading(
          absl::StrCat("Incident ", incident.id()),
          report::JoinFacts(
              {incident.branch(), report::DateOfOrigin(incident),
               report::JoinWords({environments.begin(), environments.end()}),
               incident.imported() ? "from imported history" : ""})),
      Banner(report::IncidentHeadline(incident),
             {Box("p", "", report::BlamedSubject(incident)),
              Paragraphs(report::DescribeCircumstances(incident))}),
      FindingCards(site, incident, most, histories),
      AttributionSection(incident),
      Section("All findings", AllFindings(site, incident))};
}

std::string IncidentPage(const Site& site, const IncidentDetails& details) {
  return Document(site, absl::StrCat("Incident ", details.incident.id()),
                  IncidentPageBody(site, details.incident, kFindingsDrawn,
                                   details.histories));
}

Html IncidentTable(
    const Site& site,
    const google::protobuf::RepeatedPtrField<v1::Incident>& incidents) {
  using report::Column;
  constexpr int kLongestSubject = 100;
  HtmlTable html_table({.columns = {{"incident"},
                                    {"largest finding", Column::kFullName},
                                    {"change", Column::kRight},
                                    {.optional = true},
                                    {"commit"},
                                    {"date"},
                                    {"triage", Column::kProse}}});
  for (const v1::Incident& incident : incidents) {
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
    name += Box("small", "",
                report::Text(report::BlamedSubject(incident))
                    .Shortened(kLongestSubject));
    html_table.rows.push_back(
        {Link(address, absl::StrCat("#", incident.id())), name, change, bar,
         Box("code", "", report::DescribeOrigin(incident)),
         Box("span", "faint", report::DateOfOrigin(incident)),
         report::JoinFacts({report::DispositionWords(incident.disposition()),
                            incident.bug()})});
  }
  return html_table.Draw();
}

}  // namespace benchwatch::html
