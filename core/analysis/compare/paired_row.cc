#include "core/analysis/compare/paired_row.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/analysis/compare/counts.h"
#include "core/analysis/compare/pair.h"
#include "core/analysis/compare/paired.h"
#include "core/analysis/compare/row.h"
#include "core/analysis/compare/values.h"
#include "core/model/metrics.h"
#include "core/model/normalize.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::analysis::paired {
namespace {

// A side that has had no value in this many pairs is taken to have none.
constexpr int kPairsWithoutValue = 4;

bool HasCountingValue(const v1::Trial& trial) {
  return trial.status() == v1::STATUS_OK && trial.has_value();
}

void DescribePairedSide(const std::vector<TrialPair>& pairs,
                        const v1::Trial* TrialPair::* which, v1::Side& side) {
  std::vector<double> values;
  for (const TrialPair& pair : pairs) {
    const v1::Trial& trial = *(pair.*which);
    if (HasCountingValue(trial)) values.push_back(trial.value());
    if (model::IsFailure(trial.status())) {
      side.set_status(trial.status());
      side.set_failed_count(side.failed_count() + 1);
    }
  }
  side.set_trial_count(side.failed_count() + static_cast<int>(values.size()));
  if (values.empty()) return;
  if (side.failed_count() == 0) side.set_status(v1::STATUS_OK);
  side.set_value(stats::Median(values));
  if (values.size() > 1 && side.value() != 0) {
    side.set_noise(comparison::Finite(stats::RelativeScatter(values)));
  }
}

// (head - base) / |base| times `sign`, for each pair that has both values.
std::vector<double> PairDifferences(const std::vector<TrialPair>& pairs,
                                    double sign) {
  std::vector<double> differences;
  for (const auto& [base, head] : pairs) {
    if (!HasCountingValue(*base) || !HasCountingValue(*head)) continue;
    const double move = sign * (head->value() - base->value());
    differences.push_back(move == 0 ? 0 : move / std::abs(base->value()));
  }
  return differences;
}

v1::Verdict VerdictOfPairs(const stats::SequentialResult& test_result,
                           const v1::Row& row) {
  if (!test_result.conclusion) return v1::VERDICT_INCONCLUSIVE;
  const bool gates = comparison::Gates(row);
  const bool directed = row.direction() != v1::DIRECTION_UNSPECIFIED;
  switch (*test_result.conclusion) {
    case stats::Conclusion::kWorse:
      return gates ? v1::VERDICT_REGRESSION : v1::VERDICT_CHANGED;
    case stats::Conclusion::kBetter:
      return directed ? v1::VERDICT_IMPROVEMENT : v1::VERDICT_CHANGED;
    case stats::Conclusion::kSuspect:
      return gates ? v1::VERDICT_SUSPECT : v1::VERDICT_INCONCLUSIVE;
    case stats::Conclusion::kSame:
      break;
  }
  return directed || test_result.settled ? v1::VERDICT_UNCHANGED
                                         : v1::VERDICT_INCONCLUSIVE;
}

void WritePairedChange(const stats::SequentialResult& test_result, double sign,
                       v1::Row& row) {
  const auto signed_change = [sign](double difference) {
    return comparison::Finite(sign * difference);
  };
  if (std::isfinite(test_result.change) && row.base().value() != 0) {
    row.set_change(signed_change(test_result.change));
  }
  if (!row.has_change()) return;
  if (std::isfinite(test_result.low) && std::isfinite(test_result.high)) {
    const auto [low, high] = std::minmax(
        {signed_change(test_result.low), signed_change(test_result.high)});
    row.mutable_interval()->set_low(low);
    row.mutable_interval()->set_high(high);
  }
  if (std::isfinite(test_result.detectable)) {
    row.set_detectable_change(test_result.detectable);
  }
}

void JudgeOneSided(v1::Row& row) {
  if (row.head().has_value() && row.base().trial_count() == 0) {
    row.set_verdict(v1::VERDICT_NEW);
  } else if (row.base().has_value() && row.head().trial_count() == 0) {
    row.set_verdict(v1::VERDICT_MISSING);
  } else {
    row.set_verdict(v1::VERDICT_INCONCLUSIVE);
    if (row.base().failed_count() + row.head().failed_count() == 0) {
      row.set_reason("no pair has a value on both sides");
    }
  }
}

// A side's counts, times `sign`.
std::vector<double> CountsOfSide(const std::vector<TrialPair>& pairs,
                                 const v1::Trial* TrialPair::* side,
                                 double sign) {
  std::vector<double> counts;
  for (const TrialPair& pair : pairs) {
    const v1::Trial& trial = *(pair.*side);
    if (HasCountingValue(trial)) counts.push_back(sign * trial.value());
  }
  return counts;
}

// Returns true if more pairs are not needed.
bool JudgePairedValues(const std::vector<TrialPair>& pairs,
                       const stats::SequentialLimits& limits, v1::Row& row) {
  const double sign =
      row.direction() == v1::DIRECTION_HIGHER_IS_BETTER ? -1 : 1;
  std::vector<double> differences = PairDifferences(pairs, sign);
  const int count = static_cast<int>(differences.size());
  if (count == 0) {
    JudgeOneSided(row);
    return std::ssize(pairs) >= kPairsWithoutValue &&
           !(row.base().has_value() && row.head().has_value());
  }
  const bool counted = model::IsInstructionCount(row.metric());
  const stats::SequentialResult test_result =
      counted ? comparison::JudgePairedCounts(
                    CountsOfSide(pairs, &TrialPair::base, sign),
                    CountsOfSide(pairs, &TrialPair::head, sign), limits)
              : stats::JudgeDifferences(std::move(differences), limits);
  row.set_method(counted ? comparison::kByCounts : kByPairs);
  row.set_verdict(VerdictOfPairs(test_result, row));
  WritePairedChange(test_result, sign, row);
  if (row.verdict() == v1::VERDICT_INCONCLUSIVE) {
    const int fewest = stats::FewestPairs(limits.error);
    row.set_reason(
        count < fewest && !counted
            ? absl::StrCat("needs at least ", fewest, " pairs")
            : absl::StrFormat("more pairs are needed to show or rule out a "
                              "change of %g%%",
                              100 * limits.threshold));
  } else if (test_result.conclusion == stats::Conclusion::kWorse &&
             row.auxiliary() && row.direction() != v1::DIRECTION_UNSPECIFIED) {
    row.set_reason("worse, but this metric does not gate");
  }
  comparison::RejectZeroTime(row);
  return test_result.settled;
}

// Empty unless it failed.
std::string KindOfTrialFailure(const v1::Trial& trial) {
  if (!model::IsFailure(trial.status())) return "";
  if (trial.status() == v1::STATUS_TIMED_OUT) return "timed out";
  if (trial.signal() != 0) return absl::StrCat("signal ", trial.signal());
  if (!trial.has_exit_code()) return "failed";
  return trial.exit_code() == 0
             ? "wrong output"
             : absl::StrCat("exit status ", trial.exit_code());
}

// The pairs in which one kind of failure struck one side or both.
struct PairedFailures {
  v1::Status status = v1::STATUS_FAILED;
  int base_only = 0;
  int head_only = 0;
  int both = 0;
};

std::map<std::string, PairedFailures> CountPairedFailures(
    const std::vector<TrialPair>& pairs) {
  std::map<std::string, PairedFailures> kinds;
  for (const auto& [base, head] : pairs) {
    const std::string on_base = KindOfTrialFailure(*base);
    const std::string on_head = KindOfTrialFailure(*head);
    if (!on_head.empty()) {
      PairedFailures& kind = kinds[on_head];
      kind.status = head->status();
      ++(on_base == on_head ? kind.both : kind.head_only);
    }
    if (!on_base.empty() && on_base != on_head) {
      kinds[on_base].status = base->status();
      ++kinds[on_base].base_only;
    }
  }
  return kinds;
}

void SetPairedStatus(v1::Verdict verdict, std::string reason, v1::Row& row) {
  row.set_verdict(row.auxiliary() ? v1::VERDICT_INCONCLUSIVE : verdict);
  row.set_reason(std::move(reason));
  row.set_method(comparison::kByStatus);
}

bool BaseNeverStarted(const std::vector<TrialPair>& pairs) {
  return std::ranges::all_of(
      pairs, [](const TrialPair& pair) { return NeverStarted(*pair.base); });
}

// Revises the verdict that the row's values gave. `settled`, which says that no
// more pairs are needed, is revised too.
void JudgePairedFailures(const std::vector<TrialPair>& pairs, double error,
                         v1::Row& row, bool& settled) {
  v1::Failures& failures = *row.mutable_failures();
  failures.set_base_trial_count(row.base().trial_count());
  failures.set_head_trial_count(row.head().trial_count());
  bool blamed = false;
  for (const auto& [name, kind] : CountPairedFailures(pairs)) {
    v1::FailureCount& count = *failures.add_counts();
    count.set_status(kind.status);
    count.set_kind(name);
    count.set_base_count(kind.base_only + kind.both);
    count.set_head_count(kind.head_only + kind.both);
    if (blamed) continue;
    const bool proven =
        kind.base_only <=
        stats::MaxDisagreeingPairs(kind.base_only + kind.head_only, error);
    blamed = proven || count.base_count() == 0;
    if (blamed) {
      SetPairedStatus(v1::VERDICT_FAILED,
                      count.base_count() == 0
                          ? "fails in a way not seen on the base"
                          : "fails more often than the base",
                      row);
      // A failure that comes and goes may yet strike the base too.
      settled = proven || (!row.head().has_value() &&
                           std::ssize(pairs) >= kPairsWithoutValue);
    }
  }
  if (blamed) return;
  if (BaseNeverStarted(pairs)) {
    SetPairedStatus(v1::VERDICT_INCONCLUSIVE,
                    "the base's command could not be started", row);
  } else if (row.head().status() == v1::STATUS_OK && !row.base().has_value()) {
    SetPairedStatus(v1::VERDICT_IMPROVEMENT,
                    "runs here, while every trial of the base fails", row);
  } else {
    comparison::AddReason(row.head().failed_count() > 0
                              ? "fails on the base too"
                              : "fails on the base",
                          row);
  }
}

}  // namespace

bool NeverStarted(const v1::Trial& trial) {
  return trial.exit_code() == 126 || trial.exit_code() == 127;
}

void AppendTrialPairs(const v1::Measurement& measurement,
                      std::vector<TrialPair>& pairs) {
  const auto at = [](const auto& trials, int index) {
    return index < trials.size() ? &trials[index]
                                 : &v1::Trial::default_instance();
  };
  const int count =
      std::max(measurement.trials_size(), measurement.base_trials_size());
  for (int i = 0; i < count; ++i) {
    pairs.push_back(
        {at(measurement.base_trials(), i), at(measurement.trials(), i)});
  }
}

void FillSkippedTrials(const std::vector<TrialPair>& other,
                       std::vector<TrialPair>& pairs) {
  for (size_t i = 0; i < std::min(other.size(), pairs.size()); ++i) {
    for (const auto side : {&TrialPair::base, &TrialPair::head}) {
      const v1::Trial*& own = pairs[i].*side;
      if (!HasCountingValue(*own) && !model::IsFailure(own->status())) {
        own = other[i].*side;
      }
    }
  }
}

std::optional<double> SizeOfSide(const std::vector<TrialPair>& pairs,
                                 const v1::Trial* TrialPair::* side) {
  v1::Side described;
  DescribePairedSide(pairs, side, described);
  if (!described.has_value()) return std::nullopt;
  return std::abs(described.value());
}

void AddPairedValues(const std::vector<TrialPair>& pairs, v1::Row& row) {
  for (const auto& [base, head] : pairs) {
    if (HasCountingValue(*base)) row.mutable_base()->add_values(base->value());
    if (HasCountingValue(*head)) row.mutable_head()->add_values(head->value());
  }
}

bool JudgeTrialPairs(const std::vector<TrialPair>& pairs,
                     const stats::SequentialLimits& limits, v1::Row& row) {
  DescribePairedSide(pairs, &TrialPair::base, *row.mutable_base());
  DescribePairedSide(pairs, &TrialPair::head, *row.mutable_head());
  bool settled = JudgePairedValues(pairs, limits, row);
  if (row.base().failed_count() + row.head().failed_count() > 0) {
    JudgePairedFailures(pairs, limits.error, row, settled);
  }
  return settled;
}

}  // namespace benchwatch::analysis::paired
