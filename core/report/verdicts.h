// Verdicts in words.
#ifndef CORE_REPORT_VERDICTS_H_
#define CORE_REPORT_VERDICTS_H_

#include <map>
#include <string>

#include "benchwatch/v1/comparison.pb.h"
#include "core/model/metrics.h"
#include "core/report/text.h"

namespace benchwatch::report {

// "regression", "not comparable".
std::string VerdictWord(v1::Verdict verdict);
Tone VerdictTone(v1::Verdict verdict);

// A regression or a suspect, which a decision can excuse.
inline bool IsSlowdown(v1::Verdict verdict) {
  return verdict == v1::VERDICT_REGRESSION || verdict == v1::VERDICT_SUSPECT;
}

// An acceptance that leaves a slowdown does not cover it, so only someone who
// is looking into it takes a pull request off the queue.
inline bool PullRequestNeedsDecision(v1::Verdict verdict,
                                     v1::Disposition disposition) {
  return IsSlowdown(verdict) && disposition != v1::DISPOSITION_ACKNOWLEDGED;
}

// Whether a budget or a ratio limit decided the row.
bool IsByLimit(const v1::Row& row);

// Whether a row or a suite row is unchanged only as its threshold, which is a
// rule's or that of allocations, allows that much.
template <typename Judged>
bool MovedWithinThreshold(const Judged& row) {
  constexpr double kNotable = 0.02;
  bool raised = !row.rule().empty();
  if constexpr (requires { row.metric(); }) {
    raised |= model::ResourceOf(row) == model::Resource::kAllocations;
  }
  return row.verdict() == v1::VERDICT_UNCHANGED && raised &&
         (row.interval().low() > kNotable || row.interval().high() < -kNotable);
}

// Whether a decision excuses a row or a suite row.
bool HasAcceptedRow(const v1::Comparison& comparison);

// Whether the head has runs, all of which are excluded.
bool IsHeadExcluded(const v1::Comparison& comparison);

// How many rows have each verdict.
using Tally = std::map<v1::Verdict, int>;

// "2 regressions, 1 suspect and 140 unchanged".
std::string DescribeTally(const Tally& tally);

// "stand-in 1a2b3c4, 3 commits before the base". `distance` is 0 if unknown.
std::string DescribeStandIn(const std::string& commit, int distance);

// What to call the side that the head is held against: "base" or "stand-in".
std::string NameOfBase(const v1::Comparison& comparison);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_VERDICTS_H_
