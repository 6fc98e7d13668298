// Reading into PackedRuns gives what reading into messages does.
#include <sstream>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/formats/read.h"
#include "core/model/commit_graph.h"
#include "core/model/history.h"
#include "core/model/packed_runs.h"
#include "gmock/gmock.h"
#include "tests/core/formats/reading.h"

namespace benchwatch::formats {
namespace {

std::string SpellOutHistory(const model::History& history) {
  std::string text = absl::StrJoin(history.timeline.commits, " ");
  for (const model::SeriesHistory& series : history.series) {
    absl::StrAppend(&text, "\n", series.series.ShortDebugString());
    for (const model::Observation& seen : series.observations) {
      absl::StrAppend(&text, " | ", seen.run, " ", seen.status, " ",
                      seen.failed_trials, " ", seen.value.value_or(-1), " ",
                      absl::StrJoin(seen.trials, ","));
    }
  }
  return text;
}

std::string HistoriesFromMessages(const std::string& bytes) {
  const absl::StatusOr<v1::Results> results = ReadBytes(bytes);
  if (!results.ok()) return results.status().ToString();
  std::string text = absl::StrJoin(results->warnings(), "\n");
  model::CommitGraph graph("main");
  for (const v1::Run& run : results->runs()) graph.AddRun(run);
  for (const model::Timeline& timeline :
       model::MakeTimelines(graph.BranchLine(""), results->runs())) {
    text += SpellOutHistory(model::HistoryFromRuns(timeline));
  }
  return text;
}

std::string HistoriesFromPacked(const std::string& bytes) {
  std::istringstream input(bytes);
  model::PackedRuns runs;
  const absl::StatusOr<v1::Results> results =
      ReadResults(input, "f", {}, &runs);
  if (!results.ok()) return results.status().ToString();
  std::string text = absl::StrJoin(results->warnings(), "\n");
  model::CommitGraph graph("main");
  runs.AddTo(graph);
  for (const model::Timeline& timeline :
       runs.MakeTimelines(std::move(graph).TakeBranchLine(""))) {
    text += SpellOutHistory(runs.HistoryFromRuns(timeline));
  }
  return text;
}

TEST(PackedReadingTest, GivesTheSameHistoriesWarningsAndErrors) {
  for (const char* bytes : {
           "commit,a,b [ms]\nz,1,2\ny,,\nx,,3\nx,4,nan\nw,5 s,6\n",
           "commit,time,a\nz,2024-01-03,1\ny,2024-01-01,2\nx,2024-01-01,3\nw,,"
           "4\n",
           "commit,branch,environment,a\nz,main,p,1\ny,topic,p,2\nx,main,q,"
           "3\nz,main,q,4\n",
           "commit,benchmark,value\nz,a,1\nz,a,2\ny,b,3\nz,b,4\n",
           "commit,a\nz,1\ny,fast\n",
           "commit,a\nz,\n",
       }) {
    EXPECT_EQ(HistoriesFromPacked(bytes), HistoriesFromMessages(bytes))
        << bytes;
  }
}

TEST(PackedReadingTest, JoinsThePartsOfALongTableInOrder) {
  std::string bytes = "commit,a\n";
  for (int row = 4200; row > 0; --row) {
    absl::StrAppend(&bytes, "c", row, ",", row, "\n");
  }
  EXPECT_EQ(HistoriesFromPacked(bytes), HistoriesFromMessages(bytes));
}

}  // namespace
}  // namespace benchwatch::formats
