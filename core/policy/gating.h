// Whether a series' values gate, and from what size of change. Readers mark
// memory and CPU time as auxiliary. This file recognises them by their metric's
// name and "promotes" them, so that they gate after all.
#ifndef CORE_POLICY_GATING_H_
#define CORE_POLICY_GATING_H_

#include <string>

#include "absl/container/flat_hash_map.h"
#include "benchwatch/v1/policy.pb.h"
#include "benchwatch/v1/series.pb.h"
#include "core/model/history.h"
#include "core/policy/rules.h"

namespace benchwatch::policy {

struct Gating {
  // Makes a Row or a Series gate, if it is `promoted`.
  template <typename Named>
  void Promote(Named& named) const {
    if (!promoted) return;
    named.set_auxiliary(false);
    if (named.direction() == v1::DIRECTION_UNSPECIFIED) {
      named.set_direction(v1::DIRECTION_LOWER_IS_BETTER);
    }
  }

  // The smallest relative change of interest in a series of about that `size`.
  double MinChange(double size) const;

  // True for an auxiliary series whose values gate all the same. Its failures
  // and its absence do not: the benchmark's main metric reports those.
  bool promoted = false;
  // The smallest change of interest, relative and in the series' unit.
  double threshold = 0;
  double min_difference = 0;
};

// The default threshold for counts of instructions.
inline constexpr double kCountThreshold = 0.005;

// The rule's threshold, else 10% for memory and system time, else `of_counts`
// for counts of instructions, else `usual`.
double ThresholdOf(const Settings& settings, const v1::Series& series,
                   double usual, double of_counts = kCountThreshold);

// Whether a worse value is excused where the benchmark's wall time improved,
// as it does when work is spread over more cores.
bool YieldsToWallTime(const Settings& settings, const v1::Series& series);

// Decides for the series of some benchmarks. It must know all of a benchmark's
// metrics before it is asked about one.
class GatingRules {
 public:
  // `policy` must outlive this. The series have had it applied.
  GatingRules(const v1::Policy& policy, double usual_threshold,
              double count_threshold = kCountThreshold)
      : policy_(policy),
        usual_threshold_(usual_threshold),
        count_threshold_(count_threshold) {}

  void Add(const v1::Series& series);
  void Add(const model::History& history);

  Gating For(const Settings& settings, const v1::Series& series) const;

 private:
  const v1::Policy& policy_;
  double usual_threshold_;
  double count_threshold_;
  // The benchmarks that are whole commands, and whether each is a harness: a
  // command that prints results of its own, and uses more with each one added.
  absl::flat_hash_map<std::string, bool> is_harness_;
};

}  // namespace benchwatch::policy

#endif  // CORE_POLICY_GATING_H_
