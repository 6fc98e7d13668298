#include "core/report/incident.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/model/metrics.h"
#include "core/report/finding_rows.h"
#include "core/report/incident_sentences.h"
#include "core/report/numbers.h"

namespace benchwatch::report {
namespace {

constexpr int kIncidentIndent = 2;

Text IncidentTitle(const v1::Incident& incident) {
  Text title = DescribeState(incident.state());
  title.Add("  ").Add(DescribeOrigin(incident), Tone::kStrong);
  const std::string facts = JoinFacts(
      {DateOfOrigin(incident),
       incident.id() > 0 ? absl::StrCat("incident ", incident.id()) : ""});
  if (!facts.empty()) title.Add("  ").Add(facts, Tone::kFaint);
  if (const Text subject = BlamedSubject(incident); !subject.empty()) {
    constexpr int kLongestSubject = 72;
    title.Add("  ").Append(subject.Shortened(kLongestSubject));
  }
  return title;
}

bool HasRecovered(const v1::Finding* finding) {
  return !finding->recovery().commit().empty();
}

// An Incident lists only its largest findings.
bool ListsAll(const v1::Incident& incident) {
  return incident.finding_count() <= incident.findings_size();
}

}  // namespace

FindingList ByUrgency(const v1::Incident& incident) {
  FindingList findings;
  for (const v1::Finding& finding : incident.findings()) {
    findings.push_back(&finding);
  }
  // CPU time mostly repeats what the wall time says.
  std::ranges::stable_partition(findings, [](const v1::Finding* finding) {
    return model::ResourceOf(*finding) != model::Resource::kCpuTime;
  });
  std::ranges::stable_partition(findings, [](const v1::Finding* finding) {
    return !HasRecovered(finding) && !finding->auxiliary();
  });
  return findings;
}

FindingList StandingFindings(const v1::Incident& incident) {
  FindingList findings = ByUrgency(incident);
  if (incident.state() != v1::STATE_RECOVERED &&
      !std::ranges::all_of(findings, HasRecovered)) {
    std::erase_if(findings, HasRecovered);
  }
  return findings;
}

std::string DescribeExtent(const v1::Incident& incident) {
  FindingList findings = StandingFindings(incident);
  std::erase_if(findings, std::mem_fn(&v1::Finding::auxiliary));
  return absl::StrCat(ListsAll(incident) ? "" : "at least ",
                      FormatCount(CountBenchmarks(findings), "benchmark"));
}

std::string DescribeRest(const v1::Incident& incident, FindingList shown) {
  const int known = CountBenchmarks(shown);
  std::ranges::copy(StandingFindings(incident), std::back_inserter(shown));
  const int rest = CountBenchmarks(shown) - known;
  if (rest == 0) return ListsAll(incident) ? "" : "and more";
  return absl::StrCat("and ", ListsAll(incident) ? "" : "at least ",
                      FormatInteger(rest), " more");
}

bool RenderIncident(const v1::Incident& incident, const Labeler& label,
                    bool all, Page& page) {
  page.AddParagraph(IncidentTitle(incident));
  for (const Text& paragraph : DescribeCircumstances(incident)) {
    page.AddParagraph(paragraph, kIncidentIndent);
  }

  const FindingList findings = ByUrgency(incident);
  std::vector<FindingList> lines;
  for (const v1::Finding* finding : findings) lines.push_back({finding});
  if (!all) {
    const size_t most = incident.state() == v1::STATE_RECOVERED ? 2 : 5;
    lines = FoldSweeps(findings);
    // A line that says "and 1 more" could as well show it.
    if (lines.size() > most + 1) lines.resize(most);
  }
  Table table = MakeFindingTable({{.layout = Column::kFullName}});
  FindingList shown;
  for (const FindingList& line : lines) {
    AddFindingRow({LabelFinding(*line.front(), label)}, line, incident.state(),
                  table);
    shown.insert(shown.end(), line.begin(), line.end());
  }
  page.AddTable(table, kIncidentIndent);
  if (const std::string rest = DescribeRest(incident, shown); !rest.empty()) {
    page.AddParagraph({rest, Tone::kFaint}, kIncidentIndent);
  }
  return all || lines.size() == findings.size();
}

}  // namespace benchwatch::report
