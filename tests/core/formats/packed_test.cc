// Reading into PackedRuns gives what reading into messages does.
#include <sstream>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/formats/read.h"
#include "core/model/packed_runs.h"
#include "core/query/file_store.h"
#include "core/query/histories.h"
#include "gmock/gmock.h"
#include "tests/core/formats/reading.h"

namespace benchwatch::formats {
namespace {

std::string SpellOutHistories(query::FileStore& store,
                              const v1::Results& results) {
  v1::ListHistoriesRequest request;
  request.set_with_trials(true);
  v1::ListHistoriesResponse histories;
  const absl::Status status =
      query::ListHistories(store, request, {}, histories).status();
  return absl::StrCat(absl::StrJoin(results.warnings(), "\n"),
                      status.ToString(), histories.ShortDebugString());
}

std::string HistoriesFromMessages(const std::string& bytes) {
  const absl::StatusOr<v1::Results> results = ReadBytes(bytes);
  if (!results.ok()) return results.status().ToString();
  query::FileStore store(results->runs());
  return SpellOutHistories(store, *results);
}

std::string HistoriesFromPacked(const std::string& bytes) {
  std::istringstream input(bytes);
  model::PackedRuns runs;
  const absl::StatusOr<v1::Results> results =
      ReadResults(input, "f", {}, &runs);
  if (!results.ok()) return results.status().ToString();
  query::FileStore store(std::move(runs), {});
  return SpellOutHistories(store, *results);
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
