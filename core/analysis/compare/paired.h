// Judges runs that measured their own base, pair of trials by pair. `ab` asks
// this when to stop, and the server asks it about the stored run.
#ifndef CORE_ANALYSIS_COMPARE_PAIRED_H_
#define CORE_ANALYSIS_COMPARE_PAIRED_H_

#include "absl/types/span.h"
#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/run.pb.h"
#include "core/analysis/compare/compare.h"
#include "core/analysis/compare/open_benchmarks.h"

namespace benchwatch::analysis {

// Row.method of the rows that their values decided.
inline constexpr char kByPairs[] = "pairs";

// The false-alarm rate: the probability that identical sides show a regression,
// however often the report is looked at.
inline constexpr double kPairedFalseAlarms = 0.01;

struct PairedReport {
  // Complete and in order, but for the pull request's number.
  v1::Comparison comparison;
  // True if no row that gates needs more pairs.
  bool settled = false;
  OpenBenchmarks open;
};

// `runs` are normalised, of one commit, and oldest first. They may be of
// several environments and shards. Reruns add their pairs, unless a newer run
// of the series has another `paired_base`. A skipped trial stands for a side
// that did not report the series.
//
// Of the policy it applies renames, `ignore`, `direction`, `gate` and
// `threshold`.
PairedReport ComparePaired(absl::Span<const v1::Run* const> runs,
                           const CompareOptions& options);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_COMPARE_PAIRED_H_
