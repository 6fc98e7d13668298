// One benchmark that a bisection follows, and the range that holds its culprit.
#ifndef CLIENTS_TRIALS_BISECT_TARGET_H_
#define CLIENTS_TRIALS_BISECT_TARGET_H_

#include <optional>
#include <set>

#include "benchwatch/v1/bisection.pb.h"
#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/run.pb.h"

namespace benchwatch::trials {

// Commits are numbered along the range, from 0 for its good end.
class BisectTarget {
 public:
  using Outcome = v1::BisectionStep::Outcome;

  struct Classification {
    Outcome outcome = v1::BisectionStep::OUTCOME_UNMEASURABLE;
    // True if more pairs are not needed.
    bool settled = true;
  };

  // `at_ends` is the regression or failure of commit `bad` against commit 0. A
  // good commit is classified as bad with a probability of at most `error`.
  BisectTarget(v1::Row at_ends, int bad, double error);

  const v1::Row& at_ends() const { return at_ends_; }
  // The culprit is after `good`, and no later than `bad`.
  int good() const { return good_; }
  int bad() const { return bad_; }
  bool Surrounds(int commit) const { return good_ < commit && commit < bad_; }

  // The next commit to measure, near the middle of the range. Nothing if the
  // search is over.
  std::optional<int> NextCommit() const;

  // Classifies the head of `run`, whose base is commit 0, as good or bad. The
  // boundary is half of the change between the two ends.
  Classification Classify(const v1::Run& run) const;

  // Only good and bad narrow the range.
  void Narrow(int commit, Outcome outcome);

 private:
  Classification ClassifyFailure(const v1::Row& row, bool settled) const;

  v1::Row at_ends_;
  double error_;
  int good_ = 0;
  int bad_;
  std::set<int> undecided_;
  int inconclusive_count_ = 0;
};

}  // namespace benchwatch::trials

#endif  // CLIENTS_TRIALS_BISECT_TARGET_H_
