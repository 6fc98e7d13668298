#include "core/report/release_notes.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "core/model/series.h"
#include "core/report/finding_rows.h"
#include "core/report/incident_sentences.h"
#include "core/report/markdown.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::report {
namespace {

using Dispositions = absl::flat_hash_map<int64_t, v1::Disposition>;

v1::Disposition DispositionOf(const v1::Finding& finding,
                              const Dispositions& decided) {
  const auto found = decided.find(finding.incident_id());
  return found == decided.end() ? v1::DISPOSITION_UNSPECIFIED : found->second;
}

// Those that someone who upgrades would notice.
FindingList LastingFindings(const v1::Detection& detection,
                            const Dispositions& decided) {
  const auto place = [](const v1::Finding& finding, const std::string& commit) {
    return std::tuple(finding.environment(), model::SeriesKey(finding), commit);
  };
  // An improvement that gained more than was lost is news by itself.
  constexpr double kMoreThanAll = 1.05;
  std::set<std::tuple<std::string, std::string, std::string>> recoveries;
  for (const v1::Finding& finding : detection.changes()) {
    const v1::Recovery& recovery = finding.recovery();
    if (!recovery.commit().empty() && recovery.share() <= kMoreThanAll)
      recoveries.insert(place(finding, recovery.commit()));
  }
  FindingList lasting;
  for (const v1::Finding& finding : detection.changes()) {
    if (finding.recovery().commit().empty() &&
        DispositionOf(finding, decided) != v1::DISPOSITION_NOISE &&
        !recoveries.contains(place(finding, finding.commit()))) {
      lasting.push_back(&finding);
    }
  }
  return lasting;
}

std::string FindingMarkdown(const v1::Finding& finding, const Labeler& label,
                            const Dispositions& decided,
                            const ForgeLinks& links) {
  std::string levels;
  if (finding.has_before() && finding.has_after() && ShowsLevels(finding)) {
    levels = MarkdownLevels(FormatValue(finding.before(), finding.unit()),
                            FormatValue(finding.after(), finding.unit()));
  }
  const std::string remarks = MarkdownText(JoinFacts(
      {ExplainFinding(finding), DescribeProgress(finding, v1::STATE_OPEN),
       DispositionWords(DispositionOf(finding, decided))}));
  return absl::StrCat(
      "| ", MarkdownName(LabelFinding(finding, label)), " | ", levels, " | ",
      MarkdownText(DescribeChange(finding).Render(/*color=*/false)),
      remarks.empty() ? "" : absl::StrCat("<br><sub>", remarks, "</sub>"),
      " | ",
      MarkdownLink(
          MarkdownCode(DescribeOrigin(finding)),
          finding.has_rerun_time() ? "" : links.Commit(finding.commit())),
      " |\n");
}

}  // namespace

std::string FindingsMarkdown(const v1::Detection& detection,
                             const FindingsStyle& style,
                             const ForgeLinks& links) {
  constexpr std::pair<v1::Effect, const char*> kSections[] = {
      {v1::EFFECT_IMPROVEMENT, "Improvements"},
      {v1::EFFECT_REGRESSION, "Regressions"},
      {v1::EFFECT_CHANGE, "Other changes"}};
  Dispositions decided;
  for (const v1::Incident& incident : detection.incidents()) {
    decided[incident.id()] = incident.disposition();
  }
  const auto& all = detection.changes();
  FindingList shown = style.all
                          ? FindingList(all.pointer_begin(), all.pointer_end())
                          : LastingFindings(detection, decided);
  std::ranges::stable_sort(shown, [](const auto* a, const auto* b) {
    return IsLargerFinding(*a, *b);
  });
  const Labeler label(all);
  std::string markdown =
      MarkdownHeading(shown.empty() ? "No lasting change in performance"
                                    : "Changes in performance") +
      MarkdownParagraph(style.scope);
  for (const auto& [effect, title] : kSections) {
    std::string start =
        absl::StrCat("\n#### ", title,
                     "\n\n| benchmark | before → after | change | commit |\n"
                     "| :-- | --: | --: | :-- |\n");
    for (const v1::Finding* finding : shown) {
      if (finding->effect() != effect) continue;
      absl::StrAppend(&markdown, std::exchange(start, ""),
                      FindingMarkdown(*finding, label, decided, links));
    }
  }
  if (const size_t rest = all.size() - shown.size(); rest > 0) {
    markdown += MarkdownParagraph(absl::StrCat(
        "Not listed: ", FormatCount(rest, "change"), " that did not last."));
  }
  return markdown;
}

}  // namespace benchwatch::report
