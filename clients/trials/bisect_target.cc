#include "clients/trials/bisect_target.h"

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "core/analysis/compare/paired_row.h"
#include "core/model/series.h"

namespace benchwatch::trials {
namespace {

// Each inconclusive step uses up a whole time budget. After this many, noise
// will hide the rest too.
constexpr int kMostInconclusiveSteps = 3;

}  // namespace

BisectTarget::BisectTarget(v1::Row at_ends, int bad, double error)
    : at_ends_(std::move(at_ends)), error_(error), bad_(bad) {}

std::optional<int> BisectTarget::NextCommit() const {
  if (inconclusive_count_ >= kMostInconclusiveSteps) return std::nullopt;
  // Broken commits come in stretches, so take the one that is farthest from
  // them and from the ends.
  std::vector<int> known(undecided_.upper_bound(good_),
                         undecided_.lower_bound(bad_));
  known.push_back(bad_);
  std::optional<int> next;
  int widest = 1;
  int before = good_;
  for (const int commit : known) {
    if (commit - before > widest) {
      widest = commit - before;
      next = before + widest / 2;
    }
    before = commit;
  }
  return next;
}

BisectTarget::Classification BisectTarget::Classify(const v1::Run& run) const {
  const std::string key = model::SeriesKey(at_ends_);
  std::vector<analysis::paired::TrialPair> pairs;
  for (const v1::Measurement& measurement : run.measurements()) {
    if (measurement.benchmark() == at_ends_.benchmark() &&
        model::SeriesKey(measurement) == key) {
      analysis::paired::AppendTrialPairs(measurement, pairs);
    }
  }
  v1::Row row;
  model::CopySeriesFields(at_ends_, &row);
  // A rise from zero has no relative size, and is beyond any threshold.
  const double half =
      at_ends_.has_change() ? std::abs(at_ends_.change()) / 2 : 1;
  const bool settled =
      analysis::paired::JudgeTrialPairs(pairs, {half, error_}, row);
  if (at_ends_.verdict() == v1::VERDICT_FAILED)
    return ClassifyFailure(row, settled);
  if (!row.head().has_value() || row.verdict() == v1::VERDICT_FAILED) {
    return {v1::BisectionStep::OUTCOME_UNMEASURABLE, settled};
  }
  switch (row.verdict()) {
    case v1::VERDICT_REGRESSION:
      return {v1::BisectionStep::OUTCOME_BAD, settled};
    case v1::VERDICT_UNCHANGED:
    case v1::VERDICT_IMPROVEMENT:
      if (row.base().has_value())
        return {v1::BisectionStep::OUTCOME_GOOD, true};
      break;
    default:
      break;
  }
  return {v1::BisectionStep::OUTCOME_INCONCLUSIVE, settled};
}

BisectTarget::Classification BisectTarget::ClassifyFailure(const v1::Row& row,
                                                           bool settled) const {
  if (row.head().trial_count() == 0) {
    return {v1::BisectionStep::OUTCOME_UNMEASURABLE, settled};
  }
  if (row.verdict() == v1::VERDICT_FAILED) {
    // A crash says nothing about where a hang began.
    for (const v1::FailureCount& here : row.failures().counts()) {
      for (const v1::FailureCount& there : at_ends_.failures().counts()) {
        if (here.kind() == there.kind() && here.head_count() > 0 &&
            there.head_count() > there.base_count()) {
          return {v1::BisectionStep::OUTCOME_BAD, settled};
        }
      }
    }
    return {v1::BisectionStep::OUTCOME_UNMEASURABLE, settled};
  }
  // A failure that comes and goes must have had enough trials to show up.
  const double rate =
      at_ends_.head().failed_count() / (at_ends_.head().trial_count() + 1.0);
  if (row.head().failed_count() == 0 &&
      std::pow(1 - rate, row.head().trial_count()) <= error_) {
    return {v1::BisectionStep::OUTCOME_GOOD, true};
  }
  return {v1::BisectionStep::OUTCOME_INCONCLUSIVE, false};
}

void BisectTarget::Narrow(int commit, Outcome outcome) {
  if (outcome == v1::BisectionStep::OUTCOME_GOOD) {
    good_ = commit;
  } else if (outcome == v1::BisectionStep::OUTCOME_BAD) {
    bad_ = commit;
  } else {
    undecided_.insert(commit);
    inconclusive_count_ += outcome == v1::BisectionStep::OUTCOME_INCONCLUSIVE;
  }
}

}  // namespace benchwatch::trials
