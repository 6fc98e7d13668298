// The numbers that define a backtest.
#ifndef CORE_BACKTEST_METHOD_H_
#define CORE_BACKTEST_METHOD_H_

#include <array>

namespace benchwatch::backtest {

struct Method {
  // The commits that must follow one for it to be replayed.
  constexpr int later_commits() const { return most_runs - 1 + level_after; }

  // A shorter history is refused.
  int least_commits = 40;
  // A commit is replayed once this many came before it...
  int least_past = 20;
  // ...and its baseline is chosen among at most this many.
  int most_past = 500;
  // A head has one run, and then this many.
  int most_runs = 3;

  // A benchmark's level is its median over this many commits before the head,
  // and over this many after the head's runs.
  int level_before = 15;
  int level_after = 9;
  // Levels this close are the same, however small the noise is.
  double same_level = 0.01;

  // The overall figures take these slowdowns in turn, one at each commit.
  std::array<double, 4> slowdowns = {0.1, 0.25, 0.5, 1};

  // The sizes among which a benchmark's own limit is found, by bisection.
  // Their number is one less than a power of two.
  std::array<double, 7> sizes = {0.03, 0.05, 0.1, 0.15, 0.25, 0.5, 1};
  // For that a suite is dealt into at most this many groups, whose benchmarks
  // are slowed together. The cost is then linear in the size of the suite.
  int groups = 16;
  // How many times a group is tried, over all groups and commits.
  int rounds = 128;
  // A size counts as caught if it was at this share of its commits...
  double caught_share = 0.75;
  // ...of which there must be this many.
  int least_plantings = 4;
  // A benchmark is too noisy if the most runs do not catch this size.
  double useful_size = 0.25;
};

inline constexpr Method kMethod;

}  // namespace benchwatch::backtest

#endif  // CORE_BACKTEST_METHOD_H_
