#include "core/report/incident.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/model/metrics.h"
#include "core/report/finding_rows.h"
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
  if (!incident.commit_subject().empty() && !incident.has_rerun_time()) {
    constexpr int kLongestSubject = 72;
    title.Add("  ").Append(
        Text(incident.commit_subject()).Shortened(kLongestSubject));
  }
  return title;
}

std::string DescribeRange(const v1::Incident& incident) {
  if (incident.has_rerun_time()) {
    return absl::StrCat(
        "It came ", DescribeRerun(incident, ShortRevision(incident.commit())),
        ". Look at dependencies, tools and the machine.");
  }
  if (incident.commit_count() <= 1 || incident.last_good_commit().empty()) {
    return "";
  }
  const bool drifts =
      !incident.findings().empty() && incident.findings(0).has_drift();
  return absl::StrCat(drifts ? "It began at one of " : "The cause is one of ",
                      FormatCount(incident.commit_count(), "commit"), ", ",
                      ShortRevision(incident.last_good_commit()), "..",
                      ShortRevision(incident.first_bad_commit()), ".");
}

std::string DescribeOutlook(const v1::Incident& incident) {
  const v1::Recovery& recovery = incident.recovery();
  if (incident.state() == v1::STATE_PROVISIONAL) {
    return "Later runs will confirm or withdraw it.";
  }
  if (incident.state() != v1::STATE_RECOVERED) {
    if (recovery.share() < 0.05) return "";
    return FormatShare(recovery.share()) + " of it has been won back.";
  }
  return absl::StrCat(
      recovery.share() > 1.05     ? "More than all"
      : recovery.share() >= 0.995 ? "All"
                                  : FormatShare(recovery.share()),
      " of it was won back", recovery.commit().empty() ? "" : " by ",
      ShortRevision(recovery.commit()), ".");
}

std::string DescribeReach(const v1::Incident& incident) {
  const auto& moved = incident.environments();
  const auto& still = incident.unaffected_environments();
  if (still.empty()) return "";
  return absl::StrCat("Only on ", JoinWords({moved.begin(), moved.end()}), "; ",
                      JoinWords({still.begin(), still.end()}),
                      " did not move.");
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

std::string DescribeRerun(const v1::Incident& incident,
                          const std::string& commit) {
  return absl::StrCat("with no commit, between two runs of ", commit, ", at ",
                      FormatTime(incident.rerun_time()), " UTC");
}

std::string DispositionWords(v1::Disposition disposition) {
  switch (disposition) {
    case v1::DISPOSITION_ACKNOWLEDGED:
      return "acknowledged";
    case v1::DISPOSITION_ACCEPTED:
      return "accepted";
    case v1::DISPOSITION_NOISE:
      return "marked as noise";
    case v1::DISPOSITION_REOPENED:
      return "reopened";
    default:
      return "";
  }
}

Text DescribeTriage(const v1::Triage& decision) {
  std::string what = DispositionWords(decision.disposition());
  if (!decision.bug().empty()) {
    absl::StrAppend(&what, what.empty() ? "" : " and ", "linked to ",
                    decision.bug());
  }
  if (!what.empty()) what[0] = absl::ascii_toupper(what[0]);
  const std::string date = FormatDate(decision.create_time());
  return Text(what, Tone::kAccent)
      .Add(absl::StrCat(" by ", decision.author(), date.empty() ? "" : " on ",
                        date, decision.reason().empty() ? "." : ": ",
                        decision.reason()));
}

std::vector<Text> DescribeCircumstances(const v1::Incident& incident) {
  std::vector<std::string> sentences = {DescribeRange(incident),
                                        DescribeOutlook(incident)};
  std::erase(sentences, "");
  std::vector<Text> paragraphs = {
      Text(absl::StrJoin(sentences, " "), Tone::kFaint),
      Text(DescribeReach(incident), Tone::kAccent)};
  if (!incident.hardware_changes().empty()) {
    paragraphs.push_back(
        Text(
            "Most of the suite moved just as the hardware changed, so the code "
            "may not be the cause:",
            Tone::kCaution)
            .Add(" " + DescribeDifferences(incident.hardware_changes())));
  }
  for (const v1::Triage& decision : incident.triage()) {
    paragraphs.push_back(DescribeTriage(decision));
  }
  std::erase_if(paragraphs, [](const Text& text) { return text.empty(); });
  return paragraphs;
}

Text DescribeState(v1::State state) {
  switch (state) {
    case v1::STATE_PROVISIONAL:
      return {"◌ provisional", Tone::kCaution};
    case v1::STATE_RECOVERED:
      return {"○ recovered", Tone::kGood};
    case v1::STATE_WITHDRAWN:
      return {"○ withdrawn", Tone::kFaint};
    default:
      return {"● open", Tone::kBad};
  }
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
