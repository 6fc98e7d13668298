#include "core/model/commit_graph.h"

#include <algorithm>
#include <random>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/model/ancestry.h"
#include "tests/support/matchers.h"

namespace benchwatch::model {
namespace {

// A run from a depth-1 clone. `parents` are separated by spaces.
v1::Run Measured(const std::string& revision, const std::string& parents,
                 int time, const std::string& branch = "main") {
  v1::Run run;
  run.set_commit(revision);
  run.set_branch(branch);
  v1::Commit& commit = *run.add_ancestry();
  commit.set_revision(revision);
  for (const auto parent : absl::StrSplit(parents, ' ', absl::SkipEmpty())) {
    commit.add_parents(std::string(parent));
  }
  if (time != 0) commit.mutable_time()->set_seconds(time);
  return run;
}

std::string Spell(const Line& line) {
  const auto revision = [](std::string* out, const v1::Commit& commit) {
    out->append(commit.revision());
  };
  return absl::StrJoin(line.commits(), " ", revision) +
         (line.approximate() ? " ~" : "");
}

// Checks `query` for many orders of arrival.
void ExpectInAnyOrder(
    std::vector<v1::Run> runs, const std::string& expected,
    const std::function<Line(const CommitGraph&)>& query =
        [](const CommitGraph& graph) { return graph.BranchLine(""); }) {
  std::mt19937 random(1);
  for (int i = 0; i < 30; ++i) {
    std::ranges::shuffle(runs, random);
    CommitGraph graph("main");
    for (const v1::Run& run : runs) graph.AddRun(run);
    ASSERT_EQ(Spell(query(graph)), expected);
  }
}

std::vector<v1::Run> ImportedRows(const std::string& revisions, int time = 0) {
  v1::Results rows;
  for (const auto revision : absl::StrSplit(revisions, ' ')) {
    *rows.add_runs() = Measured(std::string(revision), "", time, "");
  }
  InferParentsFromRows(rows.mutable_runs());
  return {rows.runs().begin(), rows.runs().end()};
}

TEST(CommitGraphTest, ParentsOutrankClocks) {
  ExpectInAnyOrder(
      {Measured("a", "", 30), Measured("b", "a", 10), Measured("c", "b", 20)},
      "a b c");
}

TEST(CommitGraphTest, TimesBridgeGapsAndSaySo) {
  ExpectInAnyOrder(
      {Measured("b", "a", 10), Measured("e", "d", 20), Measured("f", "e", 30)},
      "a b d e f ~");
}

TEST(CommitGraphTest, FollowsFirstParentsOfMerges) {
  ExpectInAnyOrder({Measured("a", "", 1), Measured("side", "a", 9),
                    Measured("b", "a", 2), Measured("merge", "b side", 9)},
                   "a b merge");
}

TEST(CommitGraphTest, LeavesOutWhatAForcePushAbandoned) {
  ExpectInAnyOrder({Measured("a", "", 1), Measured("old", "a", 2),
                    Measured("older", "old", 3), Measured("new", "a", 4)},
                   "a new");
}

TEST(CommitGraphTest, HistoryIsAncestryWhateverTheLabels) {
  ExpectInAnyOrder({Measured("a", "", 1), Measured("b", "a", 2, "feature"),
                    Measured("c", "b", 3)},
                   "a b c");
}

TEST(CommitGraphTest, PullRequestsAndDirtyTreesMoveNoTip) {
  v1::Run pull = Measured("pull", "a", 5);
  pull.mutable_pull_request()->set_number(1);
  v1::Run dirty = Measured("dirty", "a", 6);
  dirty.set_dirty(true);
  ExpectInAnyOrder({Measured("a", "", 1), pull, dirty}, "a");
}

TEST(CommitGraphTest, ABranchGoesOnAlongTheDefaultOneBelowItsFork) {
  ExpectInAnyOrder({Measured("a", "", 1), Measured("c", "b", 3),
                    Measured("d", "c", 5), Measured("r", "c", 4, "release")},
                   "a b c r ~", [](const CommitGraph& graph) {
                     return graph.BranchLine("release");
                   });
}

TEST(CommitGraphTest, BaselineEndsAtTheBase) {
  const std::vector<v1::Run> runs = {
      Measured("a", "", 1), Measured("b", "a", 2), Measured("c", "b", 6),
      Measured("x", "unknown", 4, "feature")};
  ExpectInAnyOrder(runs, "a b", [](const CommitGraph& graph) {
    return graph.LineTo("b", "main");
  });
  ExpectInAnyOrder(runs, "a b unknown x ~", [](const CommitGraph& graph) {
    return graph.LineTo("x", "main");
  });
}

TEST(CommitGraphTest, RowOrderHoldsWhereTimesAreLackingOrEqual) {
  ExpectInAnyOrder(ImportedRows("z m a m k"), "z m a k");
  ExpectInAnyOrder(ImportedRows("z m a k", 7), "z m a k");
}

TEST(CommitGraphTest, ImportsOfDifferentCommitsInterleave) {
  std::vector<v1::Run> runs = ImportedRows("a b c d f");
  for (const v1::Run& run : ImportedRows("a c e f g")) runs.push_back(run);
  ExpectInAnyOrder(runs, "a b c e d f g ~");
}

TEST(CommitGraphTest, RealParentsReplaceInferredOnes) {
  std::vector<v1::Run> runs = ImportedRows("a c");
  runs.push_back(Measured("c", "b", 3));
  runs.push_back(Measured("b", "a", 2));
  ExpectInAnyOrder(runs, "a b c");
}

TEST(CommitGraphTest, ACycleLosesNoCommit) {
  ExpectInAnyOrder(
      {Measured("a", "c", 1), Measured("b", "a", 2), Measured("c", "b", 3)},
      "a b c");
}

TEST(CommitGraphTest, ResolvesPrefixesAndBranches) {
  CommitGraph graph("main");
  graph.AddRun(Measured("abcd11", "", 1));
  graph.AddRun(Measured("abcd22", "abcd11", 2));
  EXPECT_EQ(graph.Resolve("abcd1").value_or(""), "abcd11");
  EXPECT_EQ(graph.Resolve("main").value_or(""), "abcd22");
  EXPECT_THAT(graph.Resolve("abcd").status(),
              test::IsError(absl::StatusCode::kInvalidArgument, "starts 2"));
  EXPECT_THAT(graph.Resolve("ab").status(),
              test::IsError(absl::StatusCode::kNotFound, "\"ab\""));
}

}  // namespace
}  // namespace benchwatch::model
