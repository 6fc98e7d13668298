#include "core/analysis/compare_failures.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/analysis/compare_row.h"
#include "core/analysis/compare_values.h"
#include "core/model/normalize.h"

namespace benchwatch::analysis::comparison {
namespace {

bool Failed(const model::Observation& observation) {
  return model::IsFailure(observation.status);
}

// An unknown exit status matches any. A time-out's is only how it was ended.
bool FailAlike(const model::Observation& a, const model::Observation& b) {
  return a.status == b.status &&
         (a.status == v1::STATUS_TIMED_OUT || a.failure_code == 0 ||
          b.failure_code == 0 || a.failure_code == b.failure_code);
}

bool AnyFailsLike(Observations side, const model::Observation& failure) {
  return std::ranges::any_of(side, [&](const model::Observation& observation) {
    return FailAlike(observation, failure);
  });
}

std::string DescribeFailure(const model::Observation& failure) {
  if (failure.status == v1::STATUS_TIMED_OUT) return "times out";
  if (failure.failure_code == 0) return "fails";
  return failure.failure_code > 0
             ? absl::StrCat("fails with exit status ", failure.failure_code)
             : absl::StrCat("dies of signal ", -failure.failure_code);
}

// Whether the failure has come and gone more than once in recent runs. One
// spell is a bug that was fixed, and must not come back.
bool IsFlaky(Observations base, const model::Observation& failure) {
  constexpr size_t kRecentRuns = 20;
  int spells = 0;
  bool failing = false;
  for (const model::Observation& observation :
       base.last(std::min(kRecentRuns, base.size()))) {
    const bool alike = FailAlike(observation, failure);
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

void JudgeFlakyFailure(const model::Observation& failure, Observations head,
                       v1::Row& row) {
  constexpr size_t kRunsToBeSure = 3;
  const std::string what = DescribeFailure(failure);
  const std::string flaky =
      absl::StrCat(what, ", as it has on and off before the base");
  if (!std::ranges::all_of(head, Failed)) {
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
std::string BlameHead(const model::Observation& failure, Observations at_base,
                      Observations head) {
  std::string reason = DescribeFailure(failure);
  const size_t failed = std::ranges::count_if(head, Failed);
  if (failed < head.size()) {
    absl::StrAppend(&reason, " in ", failed, " of ", head.size(), " runs");
  }
  const auto* other = std::ranges::find_if(at_base, Failed);
  if (other != at_base.end()) {
    absl::StrAppend(&reason, "; the base ", DescribeFailure(*other),
                    ", which does not excuse that");
  }
  return reason;
}

void JudgeRepair(const model::Observation& on_base, v1::Row& row) {
  const std::string reason =
      absl::StrCat("runs here, while the base ", DescribeFailure(on_base));
  // A failure in some trials or runs can vanish by luck.
  const bool repaired = !on_base.value && row.head().has_value() &&
                        row.verdict() > v1::VERDICT_SUSPECT;
  if (repaired) {
    SetVerdictByStatus(v1::VERDICT_IMPROVEMENT, reason, row);
  } else if (row.head().has_value()) {
    AddReason(reason, row);
  }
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

void JudgeFailures(Observations base, const model::Timeline& timeline,
                   Observations head, v1::Row& row) {
  const Observations at_base = OfNewestCommit(base, timeline);
  const model::Observation* excused = nullptr;
  const model::Observation* flaky = nullptr;
  for (const model::Observation& observation : head) {
    if (!Failed(observation)) continue;
    if (AnyFailsLike(at_base, observation)) {
      excused = &observation;
    } else if (IsFlaky(base, observation)) {
      flaky = &observation;
    } else {
      SetVerdictByStatus(v1::VERDICT_FAILED,
                         BlameHead(observation, at_base, head), row);
      return;
    }
  }
  if (flaky != nullptr) {
    JudgeFlakyFailure(*flaky, head, row);
  } else if (excused != nullptr) {
    ExcuseFailure(absl::StrCat(DescribeFailure(*excused), " on the base too"),
                  row);
  } else if (!at_base.empty() && std::ranges::all_of(at_base, Failed)) {
    JudgeRepair(at_base.back(), row);
  }
}

}  // namespace benchwatch::analysis::comparison
