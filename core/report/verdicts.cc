#include "core/report/verdicts.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::report {

std::string VerdictWord(v1::Verdict verdict) {
  return absl::StrReplaceAll(absl::AsciiStrToLower(v1::Verdict_Name(verdict)),
                             {{"verdict_", ""}, {"_", " "}});
}

bool IsByLimit(const v1::Row& row) {
  return row.method() == "budget" || row.method() == "ratio";
}

bool HasAcceptedRow(const v1::Comparison& comparison) {
  return std::ranges::any_of(comparison.rows(), &v1::Row::accepted) ||
         std::ranges::any_of(comparison.suite_rows(), &v1::SuiteRow::accepted);
}

bool IsHeadExcluded(const v1::Comparison& comparison) {
  return comparison.head_run_count() == 0 && comparison.rows().empty() &&
         !comparison.head_commit().empty();
}

Tone VerdictTone(v1::Verdict verdict) {
  switch (verdict) {
    case v1::VERDICT_FAILED:
    case v1::VERDICT_REGRESSION:
      return Tone::kBad;
    case v1::VERDICT_IMPROVEMENT:
      return Tone::kGood;
    case v1::VERDICT_CHANGED:
    case v1::VERDICT_NEW:
      return Tone::kAccent;
    case v1::VERDICT_UNCHANGED:
      return Tone::kFaint;
    default:
      return Tone::kCaution;
  }
}

std::string DescribeTally(const Tally& tally) {
  std::vector<std::string> parts;
  for (const auto& [verdict, count] : tally) {
    const std::string word = VerdictWord(verdict);
    const bool is_noun =
        verdict == v1::VERDICT_REGRESSION || verdict == v1::VERDICT_IMPROVEMENT;
    parts.push_back(FormatCount(count, word, is_noun ? "" : word));
  }
  return JoinWords(std::move(parts), tally.size());
}

std::string DescribeStandIn(const std::string& commit, int distance) {
  return absl::StrCat(
      "stand-in ", ShortRevision(commit), ", ",
      distance > 0 ? FormatCount(distance, "commit") : "some commits",
      " before the base");
}

std::string NameOfBase(const v1::Comparison& comparison) {
  return comparison.unmeasured_base().empty() ? "base" : "stand-in";
}

}  // namespace benchwatch::report
