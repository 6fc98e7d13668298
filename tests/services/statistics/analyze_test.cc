#include "services/statistics/analyze.h"

#include <deque>
#include <string>
#include <thread>

#include "absl/strings/str_cat.h"
#include "core/model/normalize.h"
#include "storage/runs/runs.h"
#include "tests/database/fixture.h"

namespace benchwatch::statistics {
namespace {

class AnalyzeTest : public test::DatabaseTest {
 protected:
  void AddProject(const std::string& name, int points) {
    model::Runs runs;
    v1::Run& run = *runs.Add();
    run =
        test::FromText<v1::Run>("environment: 'e' commit: 'a' request_id: 'r'");
    for (int i = 0; i < points; ++i) {
      *run.add_measurements() = test::FromText<v1::Measurement>(
          absl::StrCat("benchmark: 'b", i, "' value: 1"));
    }
    model::NormalizeRun(&run);
    ASSERT_OK_AND_ASSIGN(const auto project,
                         Call(storage::FindOrCreateProject, name));
    ASSERT_OK(Call(storage::StoreRuns, project, &runs, nullptr,
                   absl::Span<const storage::Arrival>()));
  }

  absl::Status Analyze(const std::string& project) {
    v1::AnalyzeRunsRequest request;
    request.set_project(project);
    v1::AnalyzeRunsResponse response;
    return AnalyzeRuns(
        *database_, workers_, request, [] { return false; }, &response);
  }

  AnalysisWorkers workers_{.most_small_points = 2};
};

TEST_F(AnalyzeTest, ASmallAnalysisPassesAnyNumberOfLargeOnes) {
  std::deque<storage::FairPool::Share> running;
  while (running.emplace_back(workers_.large, absl::StrCat(running.size()))
             .TryResize(1)
             .ok()) {
  }
  // More than there are workers, or connections.
  constexpr int kLargeProjects = 20;
  std::deque<std::jthread> waiting;
  for (int i = 0; i < kLargeProjects; ++i) {
    const std::string name = absl::StrCat("large", i);
    AddProject(name, 3);
    waiting.emplace_back([this, name] { EXPECT_OK(Analyze(name)); });
  }
  while (workers_.large.waiting_count() < kLargeProjects && !HasFailure()) {
    std::this_thread::yield();
  }
  AddProject("small", 2);
  EXPECT_OK(Analyze("small"));
  EXPECT_EQ(Sql("SELECT count(*) FROM unanalyzed_runs"), "20");
  running.clear();
  waiting.clear();
  EXPECT_EQ(Sql("SELECT count(*) FROM unanalyzed_runs"), "0");
}

}  // namespace
}  // namespace benchwatch::statistics
