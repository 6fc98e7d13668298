#include "core/report/findings.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/report/finding_rows.h"
#include "core/report/incident.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::report {
namespace {

constexpr size_t kDetailedIncidents = 6;
constexpr size_t kBriefIncidents = 8;
constexpr size_t kBriefCommits = 5;

using IncidentList = std::vector<const v1::Incident*>;

// A ratio's logarithm, so that halving and doubling count the same.
double Severity(const v1::Finding& finding) {
  constexpr double kUnbounded = std::numeric_limits<double>::infinity();
  if (finding.kind() == v1::KIND_SILENCE) return 0;
  if (finding.kind() == v1::KIND_SPREAD) {
    const v1::Spread& spread = finding.spread();
    return std::abs(spread.noise_after() - spread.noise_before()) +
           std::abs(spread.slow_share_after() - spread.slow_share_before()) *
               std::log(std::max(1.0, spread.slow_factor()));
  }
  if (!finding.has_change() || finding.change() <= -1) return kUnbounded;
  return std::abs(std::log1p(finding.change()));
}

Text CountIncidents(const v1::Detection& detection) {
  std::map<v1::State, int> counts;
  for (const v1::Incident& incident : detection.incidents()) {
    ++counts[incident.state()];
  }
  const int recovered = counts[v1::STATE_RECOVERED];
  const std::string aside =
      recovered == 0
          ? ""
          : absl::StrCat(" (", FormatInteger(recovered), " recovered)");
  std::vector<std::string> parts;
  int standing = 0;
  for (const auto& [state, word] :
       {std::pair(v1::STATE_OPEN, " open"),
        std::pair(v1::STATE_PROVISIONAL, " provisional")}) {
    if (counts[state] > 0) parts.push_back(FormatInteger(counts[state]) + word);
    standing += counts[state];
  }
  if (standing == 0) return {"No open incidents" + aside, Tone::kStrong};
  return {absl::StrCat(FormatCount(standing, "incident"), ": ",
                       absl::StrJoin(parts, ", "), aside),
          Tone::kStrong};
}

void AddSection(const std::string& title, const std::string& remark,
                Page& page) {
  page.AddGap();
  Text heading(title, Tone::kStrong);
  if (!remark.empty()) heading.Add(" (" + remark + ")", Tone::kFaint);
  page.AddParagraph(heading);
}

Table MakeBriefTable() {
  return {.columns = {{},
                      {.optional = true},
                      {.layout = Column::kName},
                      {.layout = Column::kRight},
                      {}}};
}

// One line for an Incident, or the commit of a Finding: its largest finding,
// and the `rest` in words.
template <typename Placed>
void AddBriefRow(const Placed& placed, const v1::Finding& largest,
                 const std::string& rest, const Labeler& label, Table& table) {
  table.Add({DescribeOrigin(placed),
             {DateOfOrigin(placed), Tone::kFaint},
             LabelFinding(largest, label),
             DescribeChange(largest),
             {JoinFacts({rest, largest.kind() == v1::KIND_DRIFT ? "drift" : "",
                         largest.provisional() ? "provisional" : ""}),
              Tone::kFaint}});
}

// The largest of `older` that have not recovered, newest first.
void AddOlderIncidents(IncidentList older, const Labeler& label, Page& page) {
  std::erase_if(older, [](const v1::Incident* incident) {
    return incident->state() == v1::STATE_RECOVERED ||
           incident->findings().empty();
  });
  if (older.empty()) return;
  IncidentList largest = older;
  std::ranges::stable_sort(largest, [](const auto* a, const auto* b) {
    return IsLargerFinding(*ByUrgency(*a).front(), *ByUrgency(*b).front());
  });
  largest.resize(std::min(largest.size(), kBriefIncidents));
  AddSection("Older open incidents",
             largest.size() == older.size()
                 ? ""
                 : absl::StrCat("the largest ", largest.size(), " of ",
                                FormatInteger(older.size())),
             page);
  Table table = MakeBriefTable();
  for (const v1::Incident* incident : older) {
    if (std::ranges::count(largest, incident) == 0) continue;
    const v1::Finding* first = ByUrgency(*incident).front();
    AddBriefRow(*incident, *first, DescribeRest(*incident, {first}), label,
                table);
  }
  page.AddTable(table, 2);
}

// Returns false if anything was left out.
bool AddIncidents(const v1::Detection& detection, const Labeler& label,
                  bool all, Page& page) {
  IncidentList older;
  bool complete = true;
  for (size_t shown = 0; const v1::Incident& incident : detection.incidents()) {
    if (!all && shown++ >= kDetailedIncidents) {
      older.push_back(&incident);
      continue;
    }
    page.AddGap();
    complete &= RenderIncident(incident, label, all, page);
  }
  AddOlderIncidents(older, label, page);
  return complete && older.empty();
}

// By commit, the newest first, and the largest first within each.
std::vector<FindingList> GroupByCommit(const FindingList& oldest_first) {
  std::map<std::pair<absl::string_view, int64_t>, size_t> places;
  std::vector<FindingList> groups;
  for (const v1::Finding* finding :
       FindingList(oldest_first.rbegin(), oldest_first.rend())) {
    const size_t place =
        places
            .try_emplace({finding->commit(), finding->rerun_time().seconds()},
                         groups.size())
            .first->second;
    if (place == groups.size()) groups.emplace_back();
    groups[place].push_back(finding);
  }
  for (FindingList& group : groups) {
    std::ranges::stable_sort(group, [](const auto* a, const auto* b) {
      return IsLargerFinding(*a, *b);
    });
  }
  return groups;
}

Table ListEachFinding(const std::vector<FindingList>& groups,
                      const Labeler& label) {
  Table table =
      MakeFindingTable({{}, {.optional = true}, {.layout = Column::kFullName}});
  for (const FindingList& group : groups) {
    for (const v1::Finding* finding : group) {
      AddFindingRow({DescribeOrigin(*finding),
                     {DateOfOrigin(*finding), Tone::kFaint},
                     LabelFinding(*finding, label)},
                    {finding}, v1::STATE_UNSPECIFIED, table);
    }
  }
  return table;
}

// A section for findings outside incidents. False if any was left out.
bool AddOtherFindings(const std::string& title, const FindingList& findings,
                      const Labeler& label, bool all, Page& page) {
  if (findings.empty()) return true;
  std::vector<FindingList> groups = GroupByCommit(findings);
  if (all || findings.size() <= kBriefCommits) {
    AddSection(title, "", page);
    page.AddTable(ListEachFinding(groups, label), 2);
    return true;
  }
  AddSection(title,
             absl::StrCat(FormatCount(CountBenchmarks(findings), "benchmark"),
                          " at ", FormatCount(groups.size(), "commit"),
                          groups.size() > kBriefCommits ? "; the newest" : ""),
             page);
  groups.resize(std::min(groups.size(), kBriefCommits));
  Table table = MakeBriefTable();
  for (const FindingList& group : groups) {
    const v1::Finding& largest = *group.front();
    const int rest = CountBenchmarks(group) - 1;
    AddBriefRow(
        largest, largest,
        rest > 0 ? absl::StrCat("and ", FormatInteger(rest), " more") : "",
        label, table);
  }
  page.AddTable(table, 2);
  return false;
}

struct OtherFindings {
  FindingList improvements;
  FindingList undirected;
  // Regressions of metrics that do not gate, which opened no incident.
  FindingList auxiliary;
  // Those past the limit of their incident's list.
  FindingList unlisted;
};

OtherFindings SortOutFindings(const v1::Detection& detection) {
  std::set<std::string> in_incidents;
  for (const v1::Incident& incident : detection.incidents()) {
    for (const v1::Finding& finding : incident.findings()) {
      in_incidents.insert(FindingKey(finding));
    }
  }
  OtherFindings others;
  for (const v1::Finding& finding : detection.changes()) {
    if (finding.effect() == v1::EFFECT_IMPROVEMENT) {
      others.improvements.push_back(&finding);
    } else if (finding.effect() == v1::EFFECT_CHANGE) {
      others.undirected.push_back(&finding);
    } else if (!in_incidents.contains(FindingKey(finding))) {
      (finding.auxiliary() ? others.auxiliary : others.unlisted)
          .push_back(&finding);
    }
  }
  return others;
}

// The headline of a branch that has no incident.
std::string DescribeNoIncidents(FindingList auxiliary) {
  std::erase_if(auxiliary, [](const v1::Finding* finding) {
    return !finding->recovery().commit().empty();
  });
  if (auxiliary.empty()) return "✓ No regressions";
  return absl::StrCat("✓ No incidents; ",
                      FormatCount(CountBenchmarks(auxiliary), "benchmark"),
                      " got worse in a metric that does not gate");
}

}  // namespace

std::string FindingKey(const v1::Finding& finding) {
  return absl::StrCat(finding.kind(),
                      finding.budget().exceeded() ? "!\n" : "\n",
                      finding.commit(), "\n", finding.rerun_time().seconds(),
                      "\n", finding.environment(), "\n", finding.job(), "\n",
                      model::SeriesKey(finding));
}

bool IsLargerFinding(const v1::Finding& a, const v1::Finding& b) {
  return std::pair(!a.auxiliary(), Severity(a)) >
         std::pair(!b.auxiliary(), Severity(b));
}

void RenderFindings(const v1::Detection& detection, const FindingsStyle& style,
                    Page& page) {
  const OtherFindings others = SortOutFindings(detection);
  if (!detection.incidents().empty()) {
    page.AddParagraph(CountIncidents(detection));
  } else if (style.filtered || !others.undirected.empty() ||
             !others.unlisted.empty()) {
    page.AddParagraph(
        {FormatCount(detection.changes_size(), "finding"), Tone::kStrong});
  } else {
    page.AddParagraph({DescribeNoIncidents(others.auxiliary), Tone::kGood});
  }
  page.AddParagraph({style.scope, Tone::kFaint});

  const Labeler label(detection.changes());
  bool complete = AddIncidents(detection, label, style.all, page);
  complete &= AddOtherFindings("Further regressions of large incidents",
                               others.unlisted, label, style.all, page);
  complete &= AddOtherFindings("Changes without a direction", others.undirected,
                               label, style.all, page);
  complete &= AddOtherFindings("Regressions of auxiliary metrics",
                               others.auxiliary, label, style.all, page);
  complete &= AddOtherFindings("Improvements", others.improvements, label,
                               style.all, page);
  page.AddGap();
  if (!others.undirected.empty()) {
    page.AddParagraph(
        "A change is a regression only where it is known which way is better: "
        "read the results with --unit or --better.");
  }
  if (!complete) {
    page.AddParagraph(
        {absl::StrCat("--all lists all ",
                      FormatCount(detection.changes_size(), "finding"),
                      "; --commit REV or --benchmark NAME picks some."),
         Tone::kFaint});
  }
}

}  // namespace benchwatch::report
