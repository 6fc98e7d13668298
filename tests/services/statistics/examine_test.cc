#include "services/statistics/examine.h"

#include <algorithm>
#include <random>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/model/normalize.h"
#include "core/model/request_id.h"
#include "core/policy/rules.h"
#include "storage/ledger.h"
#include "storage/points.h"
#include "storage/runs.h"
#include "tests/database/fixture.h"

namespace benchwatch::statistics {
namespace {

// 20 commits of 130 series, which is two blocks. The kernel changes halfway,
// and with it the three series that make the second block, and one more.
model::Runs RunsAcrossAKernelChange() {
  std::mt19937 random(1);
  std::normal_distribution<double> noise(1, 0.005);
  model::Runs runs;
  for (int commit = 0; commit < 20; ++commit) {
    v1::Run& run = *runs.Add();
    run.set_environment("e");
    run.set_commit(absl::StrCat("c", commit));
    run.mutable_start_time()->set_seconds(commit);
    run.mutable_hardware()->set_kernel(commit < 10 ? "old" : "new");
    for (int series = 0; series < 130; ++series) {
      const bool moves = series == 0 || series >= 127;
      v1::Measurement& measurement = *run.add_measurements();
      measurement.set_benchmark(series == 0 && commit >= 10
                                    ? "renamed"
                                    : absl::StrCat("b", 999 - series));
      measurement.set_unit("s");
      measurement.set_value(moves ? (commit < 10 ? 1 : 2) * noise(random) : 1);
    }
    model::NormalizeRun(&run);
  }
  model::AssignRequestIds(&runs);
  return runs;
}

using ExamineTest = test::DatabaseTest;

TEST_F(ExamineTest, PartsGiveWhatTheWholeDoes) {
  model::Runs runs = RunsAcrossAKernelChange();
  ASSERT_OK(Call(storage::StoreRuns, project_, &runs, storage::Uploader()));
  ASSERT_OK_AND_ASSIGN(const auto ledger, Call(storage::LoadLedger, project_));
  const model::Line line = ledger.graph.BranchLine("");
  const model::Timeline timeline = model::MakeTimelines(line, runs)[0];
  const analysis::Window window = analysis::PlanWindows(20)[0];
  const analysis::DetectorOptions options{
      .policy = test::FromText<v1::Policy>(
          "renames { from { benchmark: 'b999' } benchmark: 'renamed' }")};

  model::History whole = model::HistoryFromRuns(timeline);
  policy::ApplyPolicy(options.policy, line, &whole);
  v1::Detection expected;
  for (const v1::Finding& change :
       analysis::FindChanges(whole, window, options)) {
    EXPECT_EQ(change.hardware_changes_size(), 1);
    *expected.add_changes() = change;
  }
  EXPECT_EQ(expected.changes_size(), 4);

  ASSERT_OK_AND_ASSIGN(const auto parts,
                       Call(storage::SplitHistory, project_.id, timeline, 1));
  EXPECT_EQ(parts.size(), 2U);
  const auto never = [] { return false; };
  ASSERT_OK_AND_ASSIGN(
      const v1::Detection found,
      Call(ExamineWindow, Examination{project_.id, line, options, 1}, timeline,
           window, never));
  EXPECT_EQ(test::Diff(found, expected), "");
}

}  // namespace

}  // namespace benchwatch::statistics
