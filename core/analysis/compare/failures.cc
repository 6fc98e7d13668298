#include "core/analysis/compare/failures.h"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/analysis/compare/row.h"
#include "core/analysis/compare/values.h"
#include "core/model/normalize.h"
#include "core/model/series.h"

namespace benchwatch::analysis::comparison {
namespace {

using Attempts = absl::Span<const Attempt>;

// How many of the baseline's runs tell how often it fails.
constexpr size_t kRecentRuns = 20;

bool Failed(const model::Observation& observation) {
  return model::IsFailure(observation.status);
}

bool HasFailure(const Attempt& attempt) {
  return !attempt.failure_groups.empty();
}

// An unknown exit status matches any.
bool FailsLike(const Attempt& attempt, const FailureGroup& failure) {
  return std::ranges::any_of(
      attempt.failure_groups, [&](const FailureGroup& own) {
        return own.status == failure.status &&
               (own.code == 0 || failure.code == 0 || own.code == failure.code);
      });
}

bool AnyFailsLike(Attempts side, const FailureGroup& failure) {
  return std::ranges::any_of(side, [&](const Attempt& attempt) {
    return FailsLike(attempt, failure);
  });
}

std::string DescribeFailure(const FailureGroup& failure) {
  if (failure.status == v1::STATUS_TIMED_OUT) return "times out";
  if (failure.code == 0) return "fails";
  return failure.code > 0
             ? absl::StrCat("fails with exit status ", failure.code)
             : absl::StrCat("dies of signal ", -failure.code);
}

std::string KindOfFailure(const FailureGroup& failure) {
  if (failure.status == v1::STATUS_TIMED_OUT) return "timed out";
  if (failure.code == 0) return "failed";
  return failure.code > 0 ? absl::StrCat("exit status ", failure.code)
                          : absl::StrCat("signal ", -failure.code);
}

// Whether the failure has come and gone more than once in recent runs. A single
// period of failures is a bug that was fixed, and its return counts against the
// head.
bool IsFlaky(Attempts base, const FailureGroup& failure) {
  int spells = 0;
  bool failing = false;
  for (const Attempt& attempt : base.last(std::min(kRecentRuns, base.size()))) {
    const bool alike = FailsLike(attempt, failure);
    spells += alike && !failing;
    failing = alike;
  }
  return spells > 1;
}

void SetVerdictByStatus(v1::Verdict verdict, const std::string& reason,
                        v1::Row& row) {
  row.set_verdict(row.auxiliary() && verdict <= v1::VERDICT_SUSPECT
                      ? v1::VERDICT_INCONCLUSIVE
                      : verdict);
  row.set_reason(reason);
  row.set_method(kByStatus);
}

// The trials that did succeed may still have been judged.
void ExcuseFailure(const std::string& reason, v1::Row& row) {
  if (row.method().empty()) {
    SetVerdictByStatus(v1::VERDICT_INCONCLUSIVE, reason, row);
  } else {
    AddReason(reason, row);
  }
}

void JudgeFlakyFailure(const FailureGroup& failure, Attempts head,
                       v1::Row& row) {
  constexpr size_t kRunsToBeSure = 3;
  const std::string what = DescribeFailure(failure);
  const std::string flaky =
      absl::StrCat(what, ", as it has on and off before the base");
  if (!std::ranges::all_of(head, HasFailure)) {
    ExcuseFailure(flaky, row);
  } else if (head.size() >= kRunsToBeSure) {
    SetVerdictByStatus(
        v1::VERDICT_FAILED,
        absl::StrCat(what, " in every run, and only at times before"), row);
  } else if (row.verdict() != v1::VERDICT_REGRESSION) {
    SetVerdictByStatus(v1::VERDICT_SUSPECT, flaky, row);
  }
}

// The reason for a failure that the base does not excuse.
std::string BlameHead(const FailureGroup& failure, Attempts at_base,
                      Attempts head) {
  std::string reason = DescribeFailure(failure);
  const size_t failed = std::ranges::count_if(head, HasFailure);
  if (failed < head.size()) {
    absl::StrAppend(&reason, " in ", failed, " of ", head.size(), " runs");
  }
  const auto* other = std::ranges::find_if(at_base, HasFailure);
  if (other != at_base.end()) {
    absl::StrAppend(&reason, "; the base ",
                    DescribeFailure(other->failure_groups.front()),
                    ", which does not excuse that");
  }
  return reason;
}

void JudgeRepair(const Attempt& on_base, v1::Row& row) {
  const std::string reason =
      absl::StrCat("runs here, while the base ",
                   DescribeFailure(on_base.failure_groups.front()));
  // A failure in some trials or runs can vanish by luck.
  const bool repaired = !on_base.has_value && row.head().has_value() &&
                        row.verdict() > v1::VERDICT_SUSPECT;
  if (repaired) {
    SetVerdictByStatus(v1::VERDICT_IMPROVEMENT, reason, row);
  } else if (row.head().has_value()) {
    AddReason(reason, row);
  }
}

// `at_base` is the end of `base` that belongs to its newest commit.
void JudgeAttempts(Attempts base, Attempts at_base, Attempts head,
                   v1::Row& row) {
  const FailureGroup* excused = nullptr;
  const FailureGroup* flaky = nullptr;
  for (const Attempt& attempt : head) {
    for (const FailureGroup& failure : attempt.failure_groups) {
      if (AnyFailsLike(at_base, failure)) {
        excused = &failure;
      } else if (IsFlaky(base, failure)) {
        flaky = &failure;
      } else {
        SetVerdictByStatus(v1::VERDICT_FAILED,
                           BlameHead(failure, at_base, head), row);
        return;
      }
    }
  }
  if (flaky != nullptr) {
    JudgeFlakyFailure(*flaky, head, row);
  } else if (excused != nullptr) {
    ExcuseFailure(absl::StrCat(DescribeFailure(*excused), " on the base too"),
                  row);
  } else if (!at_base.empty() && std::ranges::all_of(at_base, HasFailure)) {
    JudgeRepair(at_base.back(), row);
  }
}

v1::FailureCount& CountOfKind(const FailureGroup& failure,
                              v1::Failures& failures) {
  const std::string kind = KindOfFailure(failure);
  for (v1::FailureCount& count : *failures.mutable_counts()) {
    if (count.kind() == kind) return count;
  }
  v1::FailureCount& count = *failures.add_counts();
  count.set_status(failure.status);
  count.set_kind(kind);
  return count;
}

v1::Failures CountFailures(Attempts head, Attempts base, Attempts others) {
  using Count = v1::FailureCount;
  v1::Failures failures;
  // Returns the side's number of trials.
  const auto tally = [&](Attempts side, auto get, auto set) {
    int trials = 0;
    for (const Attempt& attempt : side) {
      trials += attempt.trial_count;
      for (const FailureGroup& failure : attempt.failure_groups) {
        Count& count = CountOfKind(failure, failures);
        (count.*set)((count.*get)() + failure.count);
      }
    }
    return trials;
  };
  failures.set_head_trial_count(
      tally(head, &Count::head_count, &Count::set_head_count));
  failures.set_base_trial_count(
      tally(base, &Count::base_count, &Count::set_base_count));
  failures.set_other_trial_count(
      tally(others, &Count::other_count, &Count::set_other_count));
  std::set<int> numbers;
  for (const Attempt& attempt : others) {
    numbers.insert(attempt.run->pull_request().number());
  }
  failures.set_other_pull_request_count(static_cast<int>(numbers.size()));
  return failures;
}

}  // namespace

Observations OfNewestCommit(Observations observations,
                            const model::Timeline& timeline) {
  const auto commit = [&](const model::Observation& observation) {
    return timeline.runs[observation.run].commit;
  };
  if (observations.empty()) return {};
  const auto* first = std::ranges::lower_bound(
      observations, commit(observations.back()), {}, commit);
  return observations.subspan(first - observations.begin());
}

v1::Status OverallStatus(Observations observations) {
  v1::Status status = v1::STATUS_UNSPECIFIED;
  for (const model::Observation& observation : observations) {
    if (Failed(observation) || status == v1::STATUS_UNSPECIFIED ||
        status == v1::STATUS_SKIPPED) {
      status = observation.status;
    }
  }
  return status;
}

FailureJudge::FailureJudge(const ComparisonInput& input,
                           const v1::Policy& policy)
    : input_(input), reader_(policy) {
  for (const model::SeriesHistory& entry : input.other_pull_requests.series) {
    others_[model::SeriesKey(entry.series)] = entry.observations;
  }
}

void FailureJudge::Judge(Observations base, Observations head, v1::Row& row) {
  const model::Timeline& timeline = input_.baseline.timeline;
  const Observations at_base = OfNewestCommit(base, timeline);
  if (head.empty() || (std::ranges::none_of(head, Failed) &&
                       std::ranges::none_of(at_base, Failed))) {
    return;
  }
  const std::string key = model::SeriesKey(row);
  const size_t recent =
      std::min(std::max(kRecentRuns, at_base.size()), base.size());
  const std::vector<Attempt> before =
      reader_.Read(base.last(recent), timeline, key);
  const std::vector<Attempt> here =
      reader_.Read(head, input_.head.timeline, key);
  JudgeAttempts(before, Attempts(before).last(at_base.size()), here, row);
  const std::vector<Attempt> elsewhere =
      reader_.Read(others_[key], input_.other_pull_requests.timeline, key);
  *row.mutable_failures() = CountFailures(
      here, input_.base_unmeasured ? Attempts() : Attempts(before), elsewhere);
}

}  // namespace benchwatch::analysis::comparison
