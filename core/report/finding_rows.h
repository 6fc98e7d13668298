// Findings as rows of a table, each kind in plain words.
#ifndef CORE_REPORT_FINDING_ROWS_H_
#define CORE_REPORT_FINDING_ROWS_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "benchwatch/v1/finding.pb.h"
#include "core/report/numbers.h"
#include "core/report/page.h"
#include "core/report/words.h"

namespace benchwatch::report {

using FindingList = std::vector<const v1::Finding*>;

Tone EffectTone(const v1::Finding& finding);

// "+25.0%", or a word where no percentage says it: "fails", "noisier". A
// loss where higher is better is "-20.0% (worse)".
Text DescribeChange(const v1::Finding& finding);

// A sentence for every kind but a step or a failure: "3 runs in 10 now take
// twice as long". Of such a loss it says that higher is better.
std::string ExplainFinding(const v1::Finding& finding);

// "provisional", "recovered" or "40% recovered". Empty if it says no more than
// `state`, which is that of the incident.
std::string DescribeProgress(const v1::Finding& finding, v1::State state);

// Whether its levels before and after say what changed. Those of a change of
// spread do not, and can even point the other way.
bool ShowsLevels(const v1::Finding& finding);

// Where a Finding or an Incident began: its commit, or "no commit".
template <typename Placed>
std::string DescribeOrigin(const Placed& placed) {
  return placed.has_rerun_time() ? "no commit" : ShortRevision(placed.commit());
}

// The same within a sentence: "at c20", or "with no commit".
template <typename Placed>
std::string AtOrigin(const Placed& placed) {
  return (placed.has_rerun_time() ? "with " : "at ") + DescribeOrigin(placed);
}

// The day on which it began.
template <typename Placed>
std::string DateOfOrigin(const Placed& placed) {
  return FormatDate(placed.has_rerun_time() ? placed.rerun_time()
                                            : placed.commit_time());
}

// How many benchmarks they are of, whatever the metric and the environment.
int CountBenchmarks(const FindingList& findings);

// The series' name, or "all of linux-arm64" for an environment's silence.
Text LabelFinding(const v1::Finding& finding, const Labeler& label);

// "BM_sort" of "BM_sort/1024", "test_x[a-b]" or "time_x(10, 'f8')".
absl::string_view SweepStem(absl::string_view name);

// Groups the findings that differ only in the benchmark's arguments, keeping
// their order within each group and among the groups' first ones.
std::vector<FindingList> FoldSweeps(const FindingList& findings);

// A table with the given columns, and then those that AddFindingRow fills.
Table MakeFindingTable(std::vector<Column> leading);

// A row for the first of `sweep`, which mentions the others. `state` is that of
// the incident, which the row does not repeat.
void AddFindingRow(std::vector<Text> leading, const FindingList& sweep,
                   v1::State state, Table& table);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_FINDING_ROWS_H_
