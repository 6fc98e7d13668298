// The result of a statistical test on one series. All tests take values on a
// scale where noise is additive, 0.01 is about one percent, and more is worse.
#ifndef CORE_STATS_SIGNIFICANCE_TEST_RESULT_H_
#define CORE_STATS_SIGNIFICANCE_TEST_RESULT_H_

namespace benchwatch::stats {

// In order of rising alarm.
enum class Conclusion { kBetter, kSame, kSuspect, kWorse };

// Why the conclusion is not the one that the change alone suggests.
enum class Caveat {
  kNone,
  // The series moved about as far as its whole group did.
  kMovedWithGroup,
  // The series moved about as far as those whose noise is most like its own.
  kMovedWithSiblings,
  // The newest commits of the past had already moved.
  kBaseMoved,
  // The newest commit of the past lies so far from those before it that the
  // head is level with one and not with the other.
  kBaseOutOfLine,
  // As above, but its whole group lies that far out. `base` is then the level
  // before that commit.
  kBaseRunOutOfLine,
  // Most of the head's runs are far worse, but not all.
  kRunsDisagree,
  // The change is significant, but too small to trust without more runs.
  kSmall,
};

struct TestResult {
  Conclusion conclusion = Conclusion::kSame;
  Caveat caveat = Caveat::kNone;
  // The levels of the two sides.
  double base = 0;
  double head = 0;
  // A 95% interval of head - base.
  double low = 0;
  double high = 0;
  // The smallest head - base that would have been called worse.
  double detectable = 0;
  // For a test against a history: the index of the first value of its newest
  // level.
  int base_begin = 0;
};

// The probability beyond each end of an interval.
inline constexpr double kIntervalTail = 0.025;

}  // namespace benchwatch::stats

#endif  // CORE_STATS_SIGNIFICANCE_TEST_RESULT_H_
