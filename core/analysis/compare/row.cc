#include "core/analysis/compare/row.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/analysis/compare/precision.h"

namespace benchwatch::analysis::comparison {
namespace {

using stats::Call;
using stats::Remark;

v1::Verdict GatingVerdict(Call call) {
  switch (call) {
    case Call::kBetter:
      return v1::VERDICT_IMPROVEMENT;
    case Call::kSuspect:
      return v1::VERDICT_SUSPECT;
    case Call::kWorse:
      return v1::VERDICT_REGRESSION;
    case Call::kSame:
      break;
  }
  return v1::VERDICT_UNCHANGED;
}

v1::Verdict RowVerdict(Call call, const v1::Row& row) {
  if (Gates(row)) return GatingVerdict(call);
  if (call == Call::kSame || call == Call::kSuspect) {
    return v1::VERDICT_UNCHANGED;
  }
  return call == Call::kBetter && row.direction() != v1::DIRECTION_UNSPECIFIED
             ? v1::VERDICT_IMPROVEMENT
             : v1::VERDICT_CHANGED;
}

absl::string_view Explain(Remark remark, v1::Verdict verdict) {
  const bool suspect = verdict == v1::VERDICT_SUSPECT;
  switch (remark) {
    case Remark::kMovedWithGroup:
      return "moved with the whole suite";
    case Remark::kBaseMoved:
      if (verdict == v1::VERDICT_REGRESSION)
        return "loses what the base commit just gained";
      return suspect ? "loses what the base commit just gained; measure the "
                       "base again"
                     : "the base had already moved";
    case Remark::kBaseOutOfLine:
      return "the base commit is out of line with those before it; measure the "
             "base again";
    case Remark::kBaseRunOutOfLine:
      return "the base commit's whole run is out of line, so the base shown is "
             "the level before it";
    case Remark::kRunsDisagree:
      return "the runs disagree";
    case Remark::kSmall:
      return suspect ? "too small to trust without run-to-run noise; measure "
                       "both sides again"
                     : "too small to trust without run-to-run noise";
    case Remark::kNone:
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

void WriteJudgement(const stats::Judgement& judgement, const Scale& scale,
                    v1::Row& row) {
  const bool undecided = judgement.call == Call::kSame &&
                         judgement.remark == Remark::kBaseOutOfLine;
  row.set_verdict(undecided ? v1::VERDICT_INCONCLUSIVE
                            : RowVerdict(judgement.call, row));
  AddReason(Explain(judgement.remark, row.verdict()), row);
  if (row.auxiliary() && row.direction() != v1::DIRECTION_UNSPECIFIED &&
      judgement.call == Call::kWorse) {
    AddReason("worse, but this metric does not gate", row);
  }
  // A level that is the plain median keeps its digits.
  const auto write_value = [&](double level, v1::Side& side) {
    constexpr double kRounding = 1e-12;
    if (std::abs(scale.To(side.value()) - level) > kRounding) {
      side.set_value(scale.From(level));
    }
  };
  write_value(judgement.base, *row.mutable_base());
  write_value(judgement.head, *row.mutable_head());
  DoubtZeroTime(row);
  if (row.base().value() == 0) return;

  const auto change = [&](double shift) {
    return scale.Change(judgement.base, shift);
  };
  row.set_change(change(judgement.head - judgement.base));
  const auto [low, high] =
      std::minmax({change(judgement.low), change(judgement.high)});
  // No time falls by more than all of it.
  const bool bounded =
      IsTimed(row) && row.base().value() > 0 && row.change() >= -1;
  row.mutable_interval()->set_low(bounded ? std::max(low, -1.0) : low);
  row.mutable_interval()->set_high(high);
  row.set_detectable_change(std::abs(change(judgement.detectable)));
}

void AdmitBlindness(const stats::Judgement& judgement, size_t trials,
                    v1::Row& row) {
  constexpr size_t kEnoughTrials = 8;
  if (row.verdict() == v1::VERDICT_UNCHANGED && trials < kEnoughTrials &&
      judgement.detectable > std::numbers::ln2) {
    row.set_verdict(v1::VERDICT_INCONCLUSIVE);
    AddReason("too few measurements to see even a doubling", row);
  }
}

void DoubtZeroTime(v1::Row& row) {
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

void WriteSuiteJudgement(const stats::Judgement& judgement, v1::SuiteRow& row) {
  row.set_verdict(GatingVerdict(judgement.call));
  row.set_reason(std::string(Explain(judgement.remark, row.verdict())));
  if (row.verdict() == v1::VERDICT_SUSPECT && row.reason().empty()) {
    row.set_reason("a slow machine or slow code; a rerun will tell");
  }
  const auto ratio = [](double shift) { return Finite(std::expm1(shift)); };
  row.set_change(ratio(judgement.head - judgement.base));
  row.mutable_interval()->set_low(ratio(judgement.low));
  row.mutable_interval()->set_high(ratio(judgement.high));
  row.set_detectable_change(ratio(judgement.detectable));
}

}  // namespace benchwatch::analysis::comparison
