// What the limit of a series depends on. None of it depends on the series' own
// head, so a slower head meets the same limit.
#ifndef CORE_STATS_GATE_FEATURES_H_
#define CORE_STATS_GATE_FEATURES_H_

#include <array>
#include <cstddef>

namespace benchwatch::stats {

// "Own" deviations lack what the group shares. "Errors" also lack what the
// siblings predict. Sizes are in units of the series' noise.
enum Feature : size_t {
  // Offsets: the limit may move by a part of each.
  kSharedSize,     // The size of the head's shared part.
  kPredictedRise,  // What the siblings predict for the head, if positive...
  kPredictedFall,  // ...or negative.
  kLastError,      // The newest error.
  kMedianOfThree,  // The median of the newest three errors...
  kMedianOfEight,  // ...and eight.
  kRecentLevel,    // The median of the newest readings, steps and all; clipped.
  kUsualLeast,     // The mean of the least of each three neighbouring errors.
  kHighestLeast,   // The highest of those.
  kOffsetCount,

  // The series' past. Sizes are logarithms from here on.
  kLogNoise = kOffsetCount,
  kPastShortness,   // One over the root of the number of readings...
  kLevelShortness,  // ...and of those at the newest level.
  kStepCount,
  kWorstLevel,  // Above the newest level.
  kBestLevel,
  kMeasuredRms,  // With what the group shares.
  kMedianSize,
  kMeanSize,
  kBetterSideRms,
  kLargest,
  kThirdLargest,
  kRecentLargest,  // Of the newest ten.
  kRecentRms,
  kErrorRms,
  kLargestError,
  kSecondLargestError,
  kMeanErrorStep,  // Between neighbouring errors.
  kLeastRms,       // Of the least of each three.
  kSiblingCorrelation,

  // Its peers: the series that are not much noisier.
  kLogPeers,
  kPeersLogNoise,  // Less its own.
  kPeersMedianSize,
  kPeersLargest,  // How heavy their tails are.
  kPeersSteps,
  kPeersOutliers,  // The share of their past that lies far out.

  // The other series in the head.
  kPeersScatter,  // The mean size of their z-scores.
  kPeersWorse,    // The share whose runs agree on being far out...
  kPeersExcess,   // ...and by how much in all.
  kSiblingShift,
  kSiblingScatter,
  kGroupShift,

  // What is judged.
  kHasGroup,
  kIsGroup,
  kInverseRuns,
  kAgreedRank,  // The quantile of the runs that counts.
  kFeatureCount,
};

using Features = std::array<float, kFeatureCount>;

// Ways to sum up the head's runs in one number. Each rises with every run, and
// by as much as all of them do.
enum Summary : size_t {
  kAgreedError,     // See AgreedValue.
  kAveragedError,   // A softer minimum.
  kAgreedOwn,       // Without the siblings' prediction...
  kAgreedMeasured,  // ...and with the shared part.
  kSummaryCount,
};

using Summaries = std::array<double, kSummaryCount>;

}  // namespace benchwatch::stats

#endif  // CORE_STATS_GATE_FEATURES_H_
