#include "core/analysis/compare/values.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/compare/counts.h"
#include "core/analysis/compare/history.h"
#include "core/analysis/compare/precision.h"
#include "core/analysis/compare/resources.h"
#include "core/analysis/compare/row.h"
#include "core/analysis/compare/sides.h"
#include "core/model/metrics.h"
#include "core/stats/numerics/order.h"
#include "core/stats/numerics/parallel.h"
#include "core/stats/significance/two_sample.h"

namespace benchwatch::analysis::comparison {
namespace {

// Where run-to-run noise is unknown, only a change this large is trusted.
constexpr double kLargeChange = 0.1;
// The prior estimate of the relative noise between timed trials.
constexpr double kTrialNoise = 0.025;

enum class Method {
  kCounts,
  kExact,
  kSingleValues,
  kSamples,
  kTrials,
  kHistory
};

size_t CountTrials(absl::Span<const ValuedObservation> side) {
  size_t count = 0;
  for (const ValuedObservation& valued : side) count += TrialsOf(valued).size();
  return count;
}

bool HasSamples(absl::Span<const ValuedObservation> side) {
  return std::ranges::none_of(side, [](const ValuedObservation& valued) {
    return valued.observation->samples.empty();
  });
}

Method ChooseMethod(const Pair& pair, const Scale& scale, double min_change) {
  if (model::IsInstructionCount(pair.row->metric())) return Method::kCounts;
  if (IsExact(pair, scale, min_change)) return Method::kExact;
  if (pair.base.front().commit != pair.base.back().commit ||
      (pair.base.size() > 1 && pair.head.size() == 1)) {
    return Method::kHistory;
  }
  const auto [fewer, more] =
      std::minmax({CountTrials(pair.base), CountTrials(pair.head)});
  if (fewer == 1 && HasSamples(pair.base) && HasSamples(pair.head)) {
    return Method::kSamples;
  }
  return more == 1 ? Method::kSingleValues : Method::kTrials;
}

void JudgeExact(const Pair& pair, const Scale& scale, double min_change,
                double min_certain_change) {
  stats::TestResult test_result{
      .base = stats::Median(scale.To(ValuesOf(NewestCommit(pair.base)))),
      .head = stats::Median(scale.To(ValuesOf(pair.head))),
      .detectable = scale.Limit(min_certain_change)};
  const double change = test_result.head - test_result.base;
  test_result.low = test_result.high = change;
  if (std::abs(change) >= test_result.detectable) {
    test_result.conclusion =
        change > 0 ? stats::Conclusion::kWorse : stats::Conclusion::kBetter;
  } else if (std::abs(change) >= scale.Limit(min_change)) {
    if (change > 0) test_result.conclusion = stats::Conclusion::kSuspect;
    test_result.caveat = stats::Caveat::kSmall;
  }
  pair.row->set_method(kByExactValue);
  WriteValues(pair, NewestCommit(pair.base));
  WriteTestResult(test_result, scale, *pair.row);
}

void JudgeSingleValues(const Pair& pair, const Scale& scale,
                       double min_change) {
  v1::Row& row = *pair.row;
  if (IsCounted(row) && !row.auxiliary()) {
    JudgeExact(pair, scale, min_change, std::max(min_change, kLargeChange));
    row.clear_interval();
    return;
  }
  row.set_verdict(v1::VERDICT_INCONCLUSIVE);
  AddReason("one value on each side says nothing of noise; repeat both", row);
  WritePlainChange(row);
}

stats::Batches MakeBatches(absl::Span<const ValuedObservation> side,
                           const Scale& scale, Method method) {
  stats::Batches batches;
  for (const ValuedObservation& valued : side) {
    batches.push_back(scale.To(method == Method::kSamples
                                   ? valued.observation->samples
                                   : TrialsOf(valued)));
  }
  return batches;
}

// Whether CI measured each side just once, and in different builds: those may
// have had different machines, which no trial inside a run can show.
bool FromTwoBuilds(const ComparisonInput& input, const Pair& pair) {
  const auto build = [](const model::History& history,
                        const ValuedObservation& valued) {
    return absl::string_view(
        history.timeline.runs[valued.observation->run].run->build());
  };
  return pair.base.size() + pair.head.size() < 4 &&
         build(input.baseline, pair.base.front()) !=
             build(input.head, pair.head.front());
}

struct Planned {
  const Pair* pair;
  Scale scale;
  Method method;
};

std::vector<Planned> PlanEach(absl::Span<const Pair> pairs) {
  std::vector<Planned> plans(pairs.size());
  stats::RunInParallel(
      pairs.size(), stats::ThreadsForSeries(pairs.size()), [&](size_t i) {
        const Scale scale(pairs[i]);
        plans[i] = {&pairs[i], scale,
                    ChooseMethod(pairs[i], scale, pairs[i].min_change)};
      });
  return plans;
}

void JudgeRepeats(const ComparisonInput& input, const Planned& plan,
                  double share, stats::StudentTable& student) {
  const Pair& pair = *plan.pair;
  const bool by_samples = plan.method == Method::kSamples;
  const bool noise_unknown = by_samples || FromTwoBuilds(input, pair);
  const std::vector<ValuedObservation> base = OnHeadMachines(pair, pair.base);
  const stats::TestResult test_result = stats::JudgeTwoSamples(
      MakeBatches(base, plan.scale, plan.method),
      MakeBatches(pair.head, plan.scale, plan.method),
      {.share = share,
       .min_change = plan.scale.Limit(pair.min_change),
       .min_certain_change = noise_unknown ? plan.scale.Limit(kLargeChange) : 0,
       .prior_noise = IsCounted(*pair.row) ? kCountNoise : kTrialNoise},
      student);
  v1::Row& row = *pair.row;
  row.set_method(by_samples ? kBySamples : kByTrials);
  WriteValues(pair, base);
  WriteTestResult(test_result, plan.scale, row);
  MarkIfUnderpowered(test_result,
                     CountTrials(pair.base) + CountTrials(pair.head), row);
}

}  // namespace

bool JudgeIfSingleValues(const Pair& pair) {
  if (pair.base.size() > 1 || pair.head.size() > 1) return false;
  const Scale scale(pair);
  if (ChooseMethod(pair, scale, pair.min_change) != Method::kSingleValues)
    return false;
  JudgeSingleValues(pair, scale, pair.min_change);
  return true;
}

std::vector<v1::SuiteRow> JudgeValues(const ComparisonInput& input,
                                      absl::Span<const Pair> pairs,
                                      double share,
                                      const CompareOptions& options) {
  std::vector<Planned> repeated;
  std::vector<ScaledPair> with_history;
  TestCounts tested;
  TestCounts tested_by_history;
  for (const auto& [planned, scale, method] : PlanEach(pairs)) {
    const Pair& pair = *planned;
    const double min_change = pair.min_change;
    if (method == Method::kExact) {
      JudgeExact(pair, scale, min_change, min_change);
    } else if (method == Method::kHistory) {
      with_history.push_back({&pair, scale});
      tested.Add(*pair.row, pair.promoted);
      tested_by_history.Add(*pair.row, pair.promoted);
    } else {
      repeated.push_back({&pair, scale, method});
      tested.Add(*pair.row, pair.promoted);
    }
  }

  stats::StudentTable student;
  for (const Planned& plan : repeated) {
    const double own = Gates(*plan.pair->row)
                           ? share * tested.ShareOfOne(plan.pair->promoted)
                           : share / static_cast<double>(pairs.size());
    if (plan.method == Method::kCounts) {
      JudgeCounts(*plan.pair, plan.scale, own, student);
    } else {
      JudgeRepeats(input, plan, own, student);
    }
  }
  return JudgeByHistory(
      input, with_history, Ticks(pairs),
      {.share = share * tested.ShareOfOne(false) *
                std::max(tested_by_history.main, 1),
       .apart_share = share * tested.ShareOfOne(true) *
                      std::max(tested_by_history.promoted, 1),
       .min_change = std::log1p(std::max(options.min_change, kLeastChange))});
}

}  // namespace benchwatch::analysis::comparison
