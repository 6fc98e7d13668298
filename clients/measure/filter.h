// Makes a harness run only some of its benchmarks, through its own filter.
#ifndef CLIENTS_MEASURE_FILTER_H_
#define CLIENTS_MEASURE_FILTER_H_

#include <set>
#include <string>
#include <utility>

#include "benchwatch/v1/run.pb.h"
#include "clients/measure/process.h"

namespace benchwatch::measure {

// Benchmarks by their `benchmark` field alone. Harnesses cannot choose by suite
// or by parameter, so all benchmarks of one name run together.
using BenchmarkNames = std::set<std::string>;

struct BenchmarkFilter {
  // True if everything is to run.
  bool empty() const { return kept.empty(); }

  // The format of the harness's results, which says what harness it is.
  std::string format;
  BenchmarkNames kept;
  // Suite and name of all others, for the harnesses that can only exclude.
  std::set<std::pair<std::string, std::string>> dropped;
};

// The benchmarks that a command has reported.
class BenchmarkList {
 public:
  void Add(const v1::Results& reported);
  const BenchmarkNames& names() const { return names_; }

  // Keeps those of `wanted` that are in the list. Empty if that is none or all
  // of them, or too many for a command line.
  BenchmarkFilter Only(const BenchmarkNames& wanted) const;

 private:
  std::string format_;
  BenchmarkNames names_;
  std::set<std::pair<std::string, std::string>> with_suites_;
};

// Sets BENCHWATCH_BENCHMARKS and BENCHWATCH_FILTER, and the flag or variable of
// Google Benchmark, Go, pytest-benchmark, Criterion or JMH. Arguments change
// only where the command is seen to be the harness's own. So the filter may not
// arrive, and the caller must look at what was reported.
void ApplyFilter(const BenchmarkFilter& filter, Process& process);

// Whether `reported` has every benchmark that the filter keeps.
bool HasAllKept(const BenchmarkFilter& filter, const v1::Results& reported);

// Whether it lacks any that the filter drops.
bool LacksAnyDropped(const BenchmarkFilter& filter,
                     const v1::Results& reported);

// Sets the Google Benchmark flag --benchmark_`flag` through its variable, which
// passes through scripts, and removes the arguments that would override that.
void SetGoogleFlag(const std::string& flag, const std::string& value,
                   Process& process);

// A regular expression that matches just these names, in POSIX's extended
// syntax and in that of Go, Java, Python and Rust.
std::string ExactPattern(const BenchmarkNames& names);

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_FILTER_H_
