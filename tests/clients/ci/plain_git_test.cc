#include <cstdlib>
#include <string>
#include <vector>

#include "clients/ci/context.h"
#include "clients/ci/placement.h"
#include "core/model/commit_graph.h"
#include "core/model/history.h"
#include "gmock/gmock.h"
#include "tests/clients/ci/checkout.h"
#include "tests/support/matchers.h"

namespace benchwatch::ci {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

using PlainGit = CheckoutTest;

TEST_F(PlainGit, FindsTheCommitItsAncestryAndItsBranch) {
  const Context context = Find();
  const v1::Run& run = context.run;
  EXPECT_EQ(run.commit(), tip_);
  ASSERT_THAT(Revisions(run), ElementsAre(tip_, fork_, first_));
  EXPECT_THAT(run.ancestry(0).parents(), ElementsAre(fork_));
  EXPECT_EQ(run.ancestry(0).subject(), "Tip");
  EXPECT_EQ(run.ancestry(0).time().seconds(), 1'700'000'180);
  EXPECT_THAT(run.ancestry(2).parents(), IsEmpty());
  EXPECT_EQ(run.branch(), "main");
  EXPECT_EQ(run.default_branch(), "main");
  EXPECT_EQ(run.environment(), DefaultEnvironment());
  EXPECT_TRUE(model::EntersHistory(run));
  EXPECT_THAT(context.notes, Contains(FieldsAre("branch", "main", "git")));
  EXPECT_THAT(context.warnings, IsEmpty());
}

TEST_F(PlainGit, NoRepositoryAndNoGitAreNoErrors) {
  const std::string path = ProcessVariables()["PATH"];
  setenv("PATH", root_.c_str(), 1);
  const Context without_git = Find();
  setenv("PATH", path.c_str(), 1);
  EnterEmptyFolder();
  for (const Context& context : {without_git, Find()}) {
    EXPECT_EQ(context.run.commit(), "");
    EXPECT_THAT(context.warnings, IsEmpty());
  }
}

TEST_F(PlainGit, SaysWhyGitCannotReadACheckout) {
  Write(".git/config", "[broken");
  EXPECT_THAT(Find().warnings, ElementsAre(HasSubstr("bad config")));
}

TEST_F(PlainGit, OnlyTrackedFilesMakeATreeDirty) {
  Write("results.json", "{}");
  EXPECT_FALSE(Find().run.dirty());
  Write("tracked", "two");
  EXPECT_TRUE(Find().run.dirty());
  EXPECT_THAT(Find().warnings, ElementsAre(HasSubstr("enters no history")));
  EXPECT_TRUE(Find({}, {.commit = tip_}).run.dirty());
  EXPECT_FALSE(Find({}, {.commit = fork_}).run.dirty());
}

TEST_F(PlainGit, AnUnknownRevisionTakesNothingFromTheCheckout) {
  Write("tracked", "two");
  for (const std::string& typed :
       {std::string("r1042"), std::string("--all"), std::string("^HEAD"),
        std::string(40, 'a'), tip_.substr(0, 5)}) {
    const v1::Run run = Find({}, {.commit = typed, .parent = "main"}).run;
    EXPECT_EQ(run.commit(), typed);
    ASSERT_THAT(Revisions(run), ElementsAre(typed));
    EXPECT_THAT(run.ancestry(0).parents(), ElementsAre("main"));
    EXPECT_FALSE(run.dirty());
    EXPECT_EQ(run.branch(), "");
    EXPECT_EQ(run.default_branch(), "");
  }
}

TEST_F(PlainGit, AKnownRevisionIsExpanded) {
  RunGit({"tag", "--annotate", "-m", "Release", "v1", fork_});
  for (const std::string& typed :
       {fork_.substr(0, 7), std::string("HEAD~"), std::string("v1")}) {
    const v1::Run run = Find({}, {.commit = typed}).run;
    EXPECT_EQ(run.commit(), fork_);
    EXPECT_THAT(Revisions(run), ElementsAre(fork_, first_));
    EXPECT_EQ(run.branch(), "main");
  }
}

TEST_F(PlainGit, ADetachedHeadBelongsToABranchThatHasIt) {
  RunGit({"branch", "a-first-by-name"});
  EnterFullClone();
  RunGit({"checkout", "--detach", fork_});
  EXPECT_EQ(Find().run.branch(), "main");
  RunGit({"checkout", "--detach", head_});
  EXPECT_EQ(Find().run.branch(), "topic");
}

TEST_F(PlainGit, TheRemoteNamesTheDefaultBranchBeforeAnyGuess) {
  RunGit({"branch", "--move", "master"});
  EXPECT_EQ(Find().run.default_branch(), "master");
  RunGit({"checkout", "-b", "release/2"});
  EnterFullClone();
  EXPECT_EQ(Find().run.default_branch(), "release/2");
}

TEST_F(PlainGit, APullRequestIsComparedWithItsMergeBase) {
  RunGit({"checkout", "topic"});
  const v1::PullRequest pull = Find({}, {.pull_request = 3}).run.pull_request();
  EXPECT_EQ(pull.number(), 3);
  EXPECT_EQ(pull.base_commit(), fork_);
  EXPECT_EQ(pull.head_commit(), head_);
  EXPECT_EQ(Find({}, {.pull_request = 3, .base_commit = "main~2"})
                .run.pull_request()
                .base_commit(),
            first_);
}

TEST_F(PlainGit, AMergeByTheAuthorIsTheHeadAndBringsItsBasesLine) {
  RunGit({"checkout", "topic"});
  RunGit({"merge", "main", "-m", "Catch up"});
  const v1::Run run = Find({}, {.pull_request = 3}).run;
  EXPECT_EQ(run.pull_request().head_commit(), run.commit());
  EXPECT_EQ(run.pull_request().base_commit(), tip_);
  EXPECT_THAT(Revisions(run),
              ElementsAre(run.commit(), head_, fork_, first_, tip_));
}

TEST_F(PlainGit, ShallowClonesInAnyOrderGiveTheExactLine) {
  RunGit({"merge", "--ff-only", merge_});
  model::CommitGraph graph;
  model::Runs runs;
  for (const std::string& commit : {fork_, merge_, first_, tip_}) {
    EnterShallowClone(commit);
    const v1::Run& run = *runs.Add() = Find().run;
    for (const v1::Commit& claim : run.ancestry()) graph.AddCommit(claim);
    graph.AddRun(run, run.commit());
  }
  graph.Finish();
  const model::FirstParentHistory line = graph.FirstParentsOf("main");
  EXPECT_FALSE(line.approximate());
  EXPECT_EQ(line.commits().size(), 4);
  EXPECT_EQ(line.Find(first_), 0);
  EXPECT_EQ(line.Find(tip_), 2);
  EXPECT_THAT(line.commits().back().parents(), ElementsAre(tip_, head_));
}

TEST_F(PlainGit, AncestryIsBounded) {
  std::string script;
  for (int i = 0; i < kAncestryLimit + 5; ++i) {
    script +=
        "commit refs/heads/long\ncommitter test <test@example.invalid> 1 "
        "+0000\n"
        "data 3\n\xff\x1b!\n";
  }
  Write("script", script);
  RunGit({"-c", "alias.load=!git fast-import <script", "load"});
  const v1::Run run = Find({}, {.commit = "long"}).run;
  ASSERT_EQ(run.ancestry_size(), kAncestryLimit);
  EXPECT_EQ(run.ancestry(kAncestryLimit - 1).parents_size(), 1);
}

TEST_F(PlainGit, RefusesFlagsThatMakeNoSense) {
  const auto refuses = [&](const Overrides& overrides, const char* message) {
    EXPECT_THAT(FindContext(overrides, WithGit({})).status(),
                test::IsError(absl::StatusCode::kInvalidArgument, message));
  };
  refuses({.repo = "nowhere"}, "is not a folder");
  refuses({.base_commit = fork_}, "give its number with --pr");
  refuses({.parent = "HEAD"}, "is the commit itself");
}

}  // namespace
}  // namespace benchwatch::ci
