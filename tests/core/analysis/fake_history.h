// Histories for the tests of findings. Commit i is named "c<i>".
#ifndef TESTS_CORE_ANALYSIS_FAKE_HISTORY_H_
#define TESTS_CORE_ANALYSIS_FAKE_HISTORY_H_

#include <functional>
#include <map>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include "benchwatch/v1/finding.pb.h"
#include "core/model/history.h"

namespace benchwatch::analysis {

// A series' level at each commit.
using LevelAt = std::function<double(int commit)>;

// 1 at first, and each given level from its commit on.
LevelAt SteppedLevels(std::map<int, double> levels);

// Where measurements go.
struct FakeLane {
  std::string environment = "linux";
  std::string job = "bench";
  int shard = 0;
};

class FakeHistory {
 public:
  // The lane's run of that commit, made if there is none.
  v1::Run& RunAt(int commit, const FakeLane& lane = {});
  // Adds a time in seconds.
  v1::Measurement& Measure(int commit, const std::string& benchmark,
                           double value, const FakeLane& lane = {});
  // Measures commits 0 to `count` - 1 with that relative noise.
  void AddSeries(const std::string& benchmark, int count, const LevelAt& level,
                 double noise = 0.01, const FakeLane& lane = {});

  // A factor near 1.
  double Noise(double deviation);
  bool Chance(double share);

  model::Runs& runs() { return runs_; }
  // Normalises the runs and detects.
  v1::Detection Detect(int threads = 1, int part_points = 250'000) const;

 private:
  model::Runs runs_;
  std::map<std::tuple<int, std::string, std::string, int>, v1::Run*> by_lane_;
  std::mt19937 random_{7};
};

// A line such as "a step regression c40" for each change, with "?" after the
// commit if it is provisional.
std::vector<std::string> ChangeLines(const v1::Detection& detection);

// A line such as "c40 open 2" for each incident, oldest first, with its count.
std::vector<std::string> IncidentLines(const v1::Detection& detection);

}  // namespace benchwatch::analysis

#endif  // TESTS_CORE_ANALYSIS_FAKE_HISTORY_H_
