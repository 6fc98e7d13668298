// Runs and their measurements, for a terminal.
#ifndef CORE_REPORT_RUNS_H_
#define CORE_REPORT_RUNS_H_

#include <string>
#include <vector>

#include "benchwatch/v1/run.pb.h"
#include "core/model/history.h"
#include "core/report/page.h"

namespace benchwatch::report {

// "commit 3fa9c1d2e0 on main · linux-arm64 · job bench · shard 1/2".
std::string DescribeRun(const v1::Run& run);

// One row for every measurement, in order.
Table MakeMeasurementTable(const v1::Run& run);

// A table of the run's measurements. Of a long one, only the failures and the
// first rows are listed, unless `all` is set.
void RenderMeasurements(const v1::Run& run, bool all, Page& page);

// What was understood of files: one run's measurements, or a history's series.
void RenderResults(const v1::Results& results, bool all, Page& page);

// "by ada on 2024-03-01: a noisy neighbour". Empty unless it is excluded.
std::string DescribeExclusion(const v1::Run& run);

struct RunFact {
  std::string name;
  std::string value;
};

// All that a run says of itself.
std::vector<RunFact> ListRunFacts(const v1::Run& run);

// Those facts, and its measurements.
void RenderRun(const v1::Run& run, bool all, Page& page);

// One line a run.
Table MakeRunTable(const model::Runs& runs);

// What is known of a machine, on one line.
std::string DescribeHardware(const v1::Hardware& hardware);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_RUNS_H_
