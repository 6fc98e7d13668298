#include "core/model/commit_graph.h"

#include <algorithm>
#include <random>

#include "absl/strings/str_cat.h"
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

std::string Spell(const FirstParentHistory& first_parents) {
  const auto revision = [](std::string* out, const v1::Commit& commit) {
    out->append(commit.revision());
  };
  return absl::StrJoin(first_parents.commits(), " ", revision) +
         (first_parents.approximate() ? " ~" : "");
}

CommitGraph GraphOf(const std::vector<v1::Run>& runs, bool borrow = false) {
  CommitGraph graph;
  for (const v1::Run& run : runs) {
    if (!EntersHistory(run)) continue;
    for (const v1::Commit& claim : run.ancestry()) {
      if (borrow) {
        graph.BorrowCommit(&claim, run.restricted());
      } else {
        graph.AddCommit(claim, run.restricted());
      }
    }
    graph.AddRun(run, run.commit());
  }
  graph.Finish();
  return graph;
}

// Commits c1 to c`count`, each measured when it was made.
std::vector<v1::Run> Chain(int count, bool dated = true) {
  std::vector<v1::Run> runs;
  for (int i = 1; i <= count; ++i) {
    runs.push_back(Measured(absl::StrCat("c", i),
                            i == 1 ? "" : absl::StrCat("c", i - 1),
                            dated ? 1000 * i : 0));
    runs.back().mutable_start_time()->set_seconds(int64_t{1000} * i);
  }
  return runs;
}

// Checks `query` for many orders of arrival.
void ExpectInAnyOrder(
    std::vector<v1::Run> runs, const std::string& expected,
    const std::function<FirstParentHistory(const CommitGraph&)>& query =
        [](const CommitGraph& graph) { return graph.FirstParentsOf(""); }) {
  std::mt19937 random(1);
  for (int i = 0; i < 30; ++i) {
    std::ranges::shuffle(runs, random);
    ASSERT_EQ(Spell(query(GraphOf(runs))), expected);
    ASSERT_EQ(Spell(query(GraphOf(runs, /*borrow=*/true))), expected);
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

TEST(CommitGraphTest, ABorrowedClaimIsCopiedOnlyToBeMerged) {
  const std::vector<v1::Run> runs = {
      Measured("a", "", 1), Measured("b", "a", 9), Measured("b", "a", 2)};
  const FirstParentHistory line =
      GraphOf(runs, /*borrow=*/true).FirstParentsOf("");
  ASSERT_EQ(Spell(line), "a b");
  EXPECT_EQ(&line.commits()[0], &runs[0].ancestry(0));
  EXPECT_EQ(line.commits()[1].time().seconds(), 2);
  EXPECT_EQ(runs[1].ancestry(0).time().seconds(), 9);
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
                     return graph.FirstParentsOf("release");
                   });
}

TEST(CommitGraphTest, OfTwoParentsTheOneThatKeepsMoreHistoryStands) {
  for (const char* wrong : {"c1", "unknown", "c5"}) {
    std::vector<v1::Run> runs = Chain(5);
    runs.push_back(Measured("c4", wrong, 4000));
    ExpectInAnyOrder(runs, "c1 c2 c3 c4 c5");
  }
}

TEST(CommitGraphTest, ARestrictedOrBareParentYieldsEvenIfItIsLonger) {
  std::vector<v1::Run> runs = Chain(3);
  runs.push_back(Measured("side", "c2", 2500, "topic"));
  runs.push_back(Measured("c3", "side", 0));
  runs.push_back(Measured("c3", "side", 3000));
  runs.back().set_restricted(true);
  ExpectInAnyOrder(runs, "c1 c2 c3");
}

TEST(CommitGraphTest, ABareParentAbandonsOnlyAFewCommits) {
  std::vector<v1::Run> runs = Chain(13, /*dated=*/false);
  runs.back().mutable_ancestry(0)->set_parents(0, "c10");
  ExpectInAnyOrder(runs, "c1 c2 c3 c4 c5 c6 c7 c8 c9 c10 c13");
  runs.back().mutable_ancestry(0)->set_parents(0, "c1");
  ExpectInAnyOrder(runs, "c1 c2 c3 c4 c5 c6 c7 c8 c9 c10 c11 c12 c13 ~");
}

TEST(CommitGraphTest, ACommitFromTheFutureIsTheTipOnlyUntilTheNext) {
  std::vector<v1::Run> runs = Chain(3);
  runs.push_back(Measured("future", "c2", 900'000));
  runs.back().mutable_start_time()->set_seconds(3500);
  ExpectInAnyOrder(runs, "c1 c2 future");
  runs.push_back(Measured("next", "c2", 3200));
  runs.back().mutable_start_time()->set_seconds(4000);
  ExpectInAnyOrder(runs, "c1 c2 next");
}

TEST(CommitGraphTest, TheDefaultBranchFollowsARenameAndNoLoneClaim) {
  std::vector<v1::Run> runs = Chain(8);
  for (v1::Run& run : runs) run.set_branch("master");
  EXPECT_EQ(GraphOf(runs).default_branch(), "master");
  for (v1::Run& run : runs) run.set_branch("lts");
  EXPECT_EQ(GraphOf(runs).default_branch(), "lts");
  for (v1::Run& run : runs) run.set_default_branch("lts");
  runs[7].set_default_branch("wrong");
  EXPECT_EQ(GraphOf(runs).default_branch(), "lts");
  runs[7].set_branch("wrong");
  runs[7].mutable_ancestry(0)->set_parents(0, "c3");
  EXPECT_EQ(GraphOf(runs).default_branch(), "lts");
  runs[7].mutable_ancestry(0)->set_parents(0, "c7");
  EXPECT_EQ(GraphOf(runs).default_branch(), "wrong");
}

TEST(CommitGraphTest, ARenamedDefaultBranchKeepsItsHistoryAcrossAGap) {
  std::vector<v1::Run> runs = Chain(6);
  for (int i = 0; i < 3; ++i) runs[i].set_branch("master");
  runs[3].mutable_ancestry(0)->set_parents(0, "x");
  ExpectInAnyOrder(runs, "c1 c2 c3 x c4 c5 c6 ~");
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
  const CommitGraph graph =
      GraphOf({Measured("abcd11", "", 1), Measured("abcd22", "abcd11", 2)});
  EXPECT_EQ(graph.Resolve("abcd1").value_or(""), "abcd11");
  EXPECT_EQ(graph.Resolve("main").value_or(""), "abcd22");
  EXPECT_THAT(
      graph.Resolve("abcd").status(),
      test::IsError(absl::StatusCode::kInvalidArgument, "is the start of 2"));
  EXPECT_THAT(graph.Resolve("ab").status(),
              test::IsError(absl::StatusCode::kNotFound, "\"ab\""));
}

}  // namespace
}  // namespace benchwatch::model
