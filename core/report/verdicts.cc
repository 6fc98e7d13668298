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
namespace {

// "2 of 143 benchmarks and the suite as a whole", for the report's verdict.
// With `accepted`, only for what people accepted.
std::string WhatDecided(const v1::Comparison& comparison, bool accepted) {
  const auto decides = [&](const auto& row) {
    return row.verdict() == comparison.verdict() && row.accepted() == accepted;
  };
  int gating = 0;
  int deciding = 0;
  int auxiliary = 0;
  for (const v1::Row& row : comparison.rows()) {
    if (!row.auxiliary() && row.verdict() != v1::VERDICT_MISSING) ++gating;
    if (!decides(row)) continue;
    ++(row.auxiliary() ? auxiliary : deciding);
  }
  const auto suites = std::ranges::count_if(comparison.suite_rows(), decides);
  std::vector<std::string> parts;
  if (deciding > 0) {
    parts.push_back(gating == 1
                        ? "the benchmark"
                        : absl::StrCat(FormatInteger(deciding), " of ",
                                       FormatCount(gating, "benchmark")));
  }
  if (suites > 0) {
    parts.push_back(
        absl::StrCat(suites == 1 ? "the suite" : FormatCount(suites, "suite"),
                     " as a whole"));
  }
  if (parts.empty()) return FormatCount(auxiliary, "secondary metric");
  return JoinWords(std::move(parts));
}

std::string CountUnchanged(const v1::Comparison& comparison) {
  return FormatCount(std::ranges::count_if(comparison.rows(),
                                           [](const v1::Row& row) {
                                             return !row.auxiliary() &&
                                                    row.verdict() ==
                                                        v1::VERDICT_UNCHANGED;
                                           }),
                     "benchmark");
}

// Whether limits of policy alone make the report a regression.
bool OnlyOverLimits(const v1::Comparison& comparison) {
  return std::ranges::count(comparison.suite_rows(), v1::VERDICT_REGRESSION,
                            &v1::SuiteRow::verdict) == 0 &&
         std::ranges::all_of(comparison.rows(), [](const v1::Row& row) {
           return row.verdict() != v1::VERDICT_REGRESSION || IsByLimit(row);
         });
}

// Whether no acceptance stands, so that only `triage noise` can excuse a row.
bool OnlyNoiseExcuses(const v1::Comparison& comparison) {
  bool noise = false;
  bool accepted = false;
  for (const v1::Triage& decision : comparison.triage()) {
    const v1::Disposition disposition = decision.disposition();
    if (disposition == v1::DISPOSITION_NOISE) {
      noise = true;
    } else if (disposition != v1::DISPOSITION_UNSPECIFIED) {
      accepted = disposition == v1::DISPOSITION_ACCEPTED;
    }
  }
  return noise && !accepted;
}

const char* WhyNotJudged(const v1::Comparison& comparison) {
  if (IsHeadExcluded(comparison)) return "all runs of the head are excluded";
  if (comparison.baseline_commit_count() == 0) return "there is no baseline";
  if (comparison.rows().empty()) return "no result is left to judge";
  bool base_fails = false;
  bool head_fails = false;
  for (const v1::Row& row : comparison.rows()) {
    if (row.auxiliary()) continue;
    if (row.base().has_value() && row.head().has_value()) {
      return "there is too little data";
    }
    base_fails |= row.base().failed_count() > 0;
    head_fails |= row.head().failed_count() > 0;
  }
  if (base_fails) return head_fails ? "both sides fail" : "the base fails";
  return std::ranges::all_of(comparison.rows(), &v1::Row::auxiliary)
             ? "there is too little data"
             : "no benchmark has a value on both sides";
}

// Empty if none is. Dropping a slow benchmark must not pass unremarked.
std::string MentionMissing(const v1::Comparison& comparison) {
  const auto count =
      std::ranges::count_if(comparison.rows(), [](const v1::Row& row) {
        return !row.auxiliary() && row.verdict() == v1::VERDICT_MISSING;
      });
  if (count == 0) return "";
  return absl::StrCat("; ", FormatCount(count, "benchmark"),
                      count == 1 ? " is" : " are", " missing");
}

// The headline's two halves.
std::pair<std::string, std::string> HeadlineParts(
    const v1::Comparison& comparison) {
  const bool accepted =
      comparison.verdict() == v1::VERDICT_CHANGED && HasAcceptedRow(comparison);
  const std::string what = WhatDecided(comparison, accepted);
  if (accepted) {
    return {OnlyNoiseExcuses(comparison) ? "✓ Marked as noise" : "✓ Accepted",
            what + " got worse"};
  }
  switch (comparison.verdict()) {
    case v1::VERDICT_FAILED:
      return {"✗ Failed", what + " failed or timed out"};
    case v1::VERDICT_REGRESSION:
      return {"✗ Regression",
              what + (OnlyOverLimits(comparison) ? " went past a limit"
                                                 : " got worse")};
    case v1::VERDICT_SUSPECT:
      return {"? Suspect", what + " may be worse; rerun to decide"};
    case v1::VERDICT_NOT_COMPARABLE:
      return {"? Not judged", "the baseline has never seen this hardware"};
    case v1::VERDICT_CHANGED:
      return {"✓ No regression", what + " changed"};
    case v1::VERDICT_IMPROVEMENT:
      return {"✓ Improvement", what + " got better"};
    case v1::VERDICT_UNCHANGED:
      return {"✓ No regression",
              absl::StrCat("no change beyond noise",
                           std::ranges::any_of(comparison.rows(),
                                               MovedWithinRule<v1::Row>)
                               ? " and the policy's thresholds"
                               : "",
                           " in ", CountUnchanged(comparison))};
    default:
      return {"? Not judged", WhyNotJudged(comparison)};
  }
}

}  // namespace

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

Text Headline(const v1::Comparison& comparison) {
  const auto [verdict, cause] = HeadlineParts(comparison);
  const Tone tone = verdict.starts_with("✓")
                        ? Tone::kGood
                        : VerdictTone(comparison.verdict());
  return Text(verdict + ":", tone)
      .Add(" ")
      .Add(cause + MentionMissing(comparison), Tone::kStrong);
}

}  // namespace benchwatch::report
