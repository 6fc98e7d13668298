#include "core/report/headline.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "core/model/metrics.h"
#include "core/report/numbers.h"
#include "core/report/verdicts.h"
#include "core/report/words.h"

namespace benchwatch::report {
namespace {

// How much worse the head is than the base, as a factor. 1 with no direction.
double LossFactor(const v1::Row& row) {
  const double factor = 1 + row.change();
  if (row.direction() == v1::DIRECTION_UNSPECIFIED) return 1;
  return row.direction() == v1::DIRECTION_LOWER_IS_BETTER
             ? factor
             : 1 / std::max(factor, 1e-9);
}

bool HeadIsWorse(const v1::Row& row) {
  const double rise = row.head().value() - row.base().value();
  return row.direction() == v1::DIRECTION_HIGHER_IS_BETTER
             ? rise < 0
             : row.direction() == v1::DIRECTION_LOWER_IS_BETTER && rise > 0;
}

bool IsUnjudged(const v1::Row& row) {
  return row.verdict() == v1::VERDICT_INCONCLUSIVE ||
         row.verdict() == v1::VERDICT_NOT_COMPARABLE;
}

// Whether twice the time, or half the rate, would not have been a regression.
bool IsUnderpowered(const v1::Row& row) {
  const bool is_rate = row.direction() == v1::DIRECTION_HIGHER_IS_BETTER;
  return (row.verdict() == v1::VERDICT_UNCHANGED || IsUnjudged(row)) &&
         row.detectable_change() > (is_rate ? 0.5 : 1);
}

// A comparison's benchmarks, by what the headline may say of them.
struct BenchmarkTally {
  using Set = absl::flat_hash_set<std::string>;

  explicit BenchmarkTally(const v1::Comparison& comparison) {
    for (const v1::Row* row : model::MainRows(comparison)) AddMainRow(*row);
    for (const v1::Row& row : comparison.rows()) {
      if (row.verdict() == v1::VERDICT_CHANGED && row.auxiliary()) {
        moved = true;
        if (HeadIsWorse(row)) worse_ungated.insert(model::BenchmarkKey(row));
      } else if (MovedWithinThreshold(row) && !row.auxiliary()) {
        moved = true;
        if (HeadIsWorse(row)) worse_within.insert(model::BenchmarkKey(row));
      }
    }
  }

  void AddMainRow(const v1::Row& row) {
    constexpr double kPlainLoss = 1.1;
    const std::string key = model::BenchmarkKey(row);
    (row.verdict() == v1::VERDICT_MISSING ? missing : measured).insert(key);
    if (row.verdict() == v1::VERDICT_UNCHANGED) unchanged.insert(key);
    if (IsUnderpowered(row)) {
      blind.insert(key);
    } else if (IsUnjudged(row)) {
      unjudged.insert(key);
    }
    moved |= LossFactor(row) >= kPlainLoss;
  }

  Set measured;
  Set missing;
  Set unchanged;
  Set blind;
  Set unjudged;
  Set worse_ungated;
  Set worse_within;
  // True if some row shows a change that the verdict lets pass.
  bool moved = false;
};

// "2 of 143 benchmarks and the suite as a whole", for the report's verdict.
// With `accepted`, only for what people accepted.
std::string WhatDecided(const v1::Comparison& comparison, size_t total,
                        bool accepted) {
  const auto decides = [&](const auto& row) {
    return row.verdict() == comparison.verdict() && row.accepted() == accepted;
  };
  const bool none_gates =
      std::ranges::all_of(comparison.rows(), &v1::Row::auxiliary);
  BenchmarkTally::Set deciding;
  for (const v1::Row& row : comparison.rows()) {
    if (decides(row) && (none_gates || !row.auxiliary())) {
      deciding.insert(model::BenchmarkKey(row));
    }
  }
  const auto suites = std::ranges::count_if(comparison.suite_rows(), decides);
  std::vector<std::string> parts;
  if (!deciding.empty()) {
    parts.push_back(
        total == 1 ? "the benchmark"
                   : absl::StrCat(FormatInteger(std::ssize(deciding)), " of ",
                                  FormatCount(total, "benchmark")));
  }
  if (suites > 0) {
    parts.push_back(
        absl::StrCat(suites == 1 ? "the suite" : FormatCount(suites, "suite"),
                     " as a whole"));
  }
  return JoinWords(std::move(parts));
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
  for (const v1::Row* row : model::MainRows(comparison)) {
    if (row->base().has_value() && row->head().has_value()) {
      return row->unit() == "s" && row->head().value() == 0 &&
                     row->base().value() > 0
                 ? "a time is exactly zero"
                 : "there is too little data";
    }
    base_fails |= row->base().failed_count() > 0;
    head_fails |= row->head().failed_count() > 0;
  }
  if (base_fails) return head_fails ? "both sides fail" : "the base fails";
  return "no benchmark has a value on both sides";
}

// What a verdict does not cover. Dropping a slow benchmark, or measuring it
// badly, must not pass unremarked.
std::string Caveats(const BenchmarkTally& tally, bool passes) {
  std::string text;
  const auto add = [&text](const BenchmarkTally::Set& benchmarks,
                           const char* of_one, const char* of_many = nullptr) {
    if (benchmarks.empty()) return;
    absl::StrAppend(
        &text, "; ", FormatCount(std::ssize(benchmarks), "benchmark"), " ",
        benchmarks.size() > 1 && of_many != nullptr ? of_many : of_one);
  };
  add(tally.missing, "is missing", "are missing");
  add(tally.blind, "could have doubled unseen");
  if (!passes) return text;
  add(tally.unjudged, "was not judged", "were not judged");
  add(tally.worse_ungated, "got worse in a metric that does not gate");
  add(tally.worse_within, "got worse within its threshold",
      "got worse within their thresholds");
  return text;
}

std::string DescribeUnchanged(const BenchmarkTally& tally) {
  const std::string count =
      FormatCount(std::ssize(tally.unchanged), "benchmark");
  return tally.moved ? count + " passed" : "no change beyond noise in " + count;
}

// The headline's two halves.
std::pair<std::string, std::string> HeadlineParts(
    const v1::Comparison& comparison, const BenchmarkTally& tally) {
  const bool accepted =
      comparison.verdict() == v1::VERDICT_CHANGED && HasAcceptedRow(comparison);
  const std::string what =
      WhatDecided(comparison, tally.measured.size(), accepted);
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
      return {"✓ No regression", DescribeUnchanged(tally)};
    default:
      return {"? Not judged", WhyNotJudged(comparison)};
  }
}

}  // namespace

Text Headline(const v1::Comparison& comparison) {
  const BenchmarkTally tally(comparison);
  const auto [verdict, cause] = HeadlineParts(comparison, tally);
  const bool passes = verdict.starts_with("✓");
  return Text(verdict + ":",
              passes ? Tone::kGood : VerdictTone(comparison.verdict()))
      .Add(" ")
      .Add(cause + Caveats(tally, passes), Tone::kStrong);
}

}  // namespace benchwatch::report
