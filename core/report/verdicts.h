// Verdicts in words.
#ifndef CORE_REPORT_VERDICTS_H_
#define CORE_REPORT_VERDICTS_H_

#include <map>
#include <string>

#include "benchwatch/v1/comparison.pb.h"
#include "core/report/text.h"

namespace benchwatch::report {

// "regression", "not comparable".
std::string VerdictWord(v1::Verdict verdict);
Tone VerdictTone(v1::Verdict verdict);

// Whether a budget or a ratio limit decided the row.
bool IsByLimit(const v1::Row& row);

// Whether a row or a suite row is unchanged only as its rule allows that much.
template <typename Judged>
bool MovedWithinRule(const Judged& row) {
  constexpr double kNotable = 0.02;
  return row.verdict() == v1::VERDICT_UNCHANGED && !row.rule().empty() &&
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

// "✗ Regression: 2 of 143 benchmarks got worse".
Text Headline(const v1::Comparison& comparison);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_VERDICTS_H_
