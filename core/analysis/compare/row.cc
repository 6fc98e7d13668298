#include "core/analysis/compare/row.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/analysis/compare/precision.h"

namespace benchwatch::analysis::comparison {
namespace {

using stats::Caveat;
using stats::Conclusion;

v1::Verdict GatingVerdict(Conclusion conclusion) {
  switch (conclusion) {
    case Conclusion::kBetter:
      return v1::VERDICT_IMPROVEMENT;
    case Conclusion::kSuspect:
      return v1::VERDICT_SUSPECT;
    case Conclusion::kWorse:
      return v1::VERDICT_REGRESSION;
    case Conclusion::kSame:
      break;
  }
  return v1::VERDICT_UNCHANGED;
}

v1::Verdict RowVerdict(Conclusion conclusion, const v1::Row& row) {
  if (Gates(row)) return GatingVerdict(conclusion);
  if (conclusion == Conclusion::kSame || conclusion == Conclusion::kSuspect) {
    return v1::VERDICT_UNCHANGED;
  }
  return conclusion == Conclusion::kBetter &&
                 row.direction() != v1::DIRECTION_UNSPECIFIED
             ? v1::VERDICT_IMPROVEMENT
             : v1::VERDICT_CHANGED;
}

absl::string_view Explain(Caveat caveat, v1::Verdict verdict) {
  const bool suspect = verdict == v1::VERDICT_SUSPECT;
  switch (caveat) {
    case Caveat::kMovedWithGroup:
      return "moved with the whole suite";
    case Caveat::kMovedWithSiblings:
      return "moved with the benchmarks that usually share its noise";
    case Caveat::kBaseMoved:
      if (verdict == v1::VERDICT_REGRESSION)
        return "loses what the base commit just gained";
      return suspect ? "loses what the base commit just gained; measure the "
                       "base again"
                     : "the base had already moved";
    case Caveat::kBaseOutOfLine:
      return "the base commit is out of line with those before it; measure the "
             "base again";
    case Caveat::kBaseRunOutOfLine:
      return "the base commit's whole run is out of line, so the base shown is "
             "the level before it";
    case Caveat::kRunsDisagree:
      return "the runs disagree";
    case Caveat::kSmall:
      return suspect ? "too small to trust without run-to-run noise; measure "
                       "both sides again"
                     : "too small to trust without run-to-run noise";
    case Caveat::kNone:
      break;
  }
  return "";
}

}  // namespace

bool IsAlarming(v1::Verdict verdict) {
  return verdict == v1::VERDICT_REGRESSION || verdict == v1::VERDICT_SUSPECT;
}

void AddReason(absl::string_view reason, v1::Row& row) {
  if (reason.empty()) return;
  absl::StrAppend(row.mutable_reason(), row.reason().empty() ? "" : "; ",
                  reason);
}

void WriteTestResult(const stats::TestResult& test_result, const Scale& scale,
                     v1::Row& row) {
  const bool undecided = test_result.conclusion == Conclusion::kSame &&
                         test_result.caveat == Caveat::kBaseOutOfLine;
  row.set_verdict(undecided ? v1::VERDICT_INCONCLUSIVE
                            : RowVerdict(test_result.conclusion, row));
  AddReason(Explain(test_result.caveat, row.verdict()), row);
  if (row.auxiliary() && row.direction() != v1::DIRECTION_UNSPECIFIED &&
      test_result.conclusion == Conclusion::kWorse) {
    AddReason("worse, but this metric does not gate", row);
  }
  // A level that is the plain median keeps its digits.
  const auto write_value = [&](double level, v1::Side& side) {
    constexpr double kRounding = 1e-12;
    if (std::abs(scale.To(side.value()) - level) > kRounding) {
      side.set_value(scale.From(level));
    }
  };
  write_value(test_result.base, *row.mutable_base());
  write_value(test_result.head, *row.mutable_head());
  RejectZeroTime(row);
  if (row.base().value() == 0) return;

  const auto change = [&](double shift) {
    return scale.Change(test_result.base, shift);
  };
  row.set_change(change(test_result.head - test_result.base));
  const auto [low, high] =
      std::minmax({change(test_result.low), change(test_result.high)});
  // No time falls by more than all of it.
  const bool bounded =
      IsTimed(row) && row.base().value() > 0 && row.change() >= -1;
  row.mutable_interval()->set_low(bounded ? std::max(low, -1.0) : low);
  row.mutable_interval()->set_high(high);
  row.set_detectable_change(std::abs(change(test_result.detectable)));
}

void MarkIfUnderpowered(const stats::TestResult& test_result, size_t trials,
                        v1::Row& row) {
  constexpr size_t kEnoughTrials = 8;
  if (row.verdict() == v1::VERDICT_UNCHANGED && trials < kEnoughTrials &&
      test_result.detectable > std::numbers::ln2) {
    row.set_verdict(v1::VERDICT_INCONCLUSIVE);
    AddReason("too few measurements to see even a doubling", row);
  }
}

void RejectZeroTime(v1::Row& row) {
  if (row.verdict() == v1::VERDICT_IMPROVEMENT && row.unit() == "s" &&
      row.head().value() == 0 && row.base().value() > 0) {
    row.set_verdict(v1::VERDICT_INCONCLUSIVE);
    AddReason("the time is exactly zero; check that the benchmark ran", row);
  }
}

void WritePlainChange(v1::Row& row) {
  const v1::Side& base = row.base();
  if (!base.has_value() || !row.head().has_value()) return;
  const double change =
      (row.head().value() - base.value()) / std::abs(base.value());
  if (std::isfinite(change)) row.set_change(change);
}

void WriteSuiteTestResult(const stats::TestResult& test_result,
                          v1::SuiteRow& row) {
  row.set_verdict(GatingVerdict(test_result.conclusion));
  row.set_reason(std::string(Explain(test_result.caveat, row.verdict())));
  if (row.verdict() == v1::VERDICT_SUSPECT && row.reason().empty()) {
    row.set_reason("a slow machine or slow code; a rerun will tell");
  }
  const auto ratio = [](double shift) { return Finite(std::expm1(shift)); };
  row.set_change(ratio(test_result.head - test_result.base));
  row.mutable_interval()->set_low(ratio(test_result.low));
  row.mutable_interval()->set_high(ratio(test_result.high));
  row.set_detectable_change(ratio(test_result.detectable));
}

}  // namespace benchwatch::analysis::comparison
