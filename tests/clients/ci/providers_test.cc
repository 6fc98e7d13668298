#include <filesystem>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "clients/ci/context.h"
#include "core/model/ancestry.h"
#include "gmock/gmock.h"
#include "tests/clients/ci/checkout.h"
#include "tests/support/matchers.h"

namespace benchwatch::ci {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Variables With(const Variables& base, Variables changes) {
  changes.insert(base.begin(), base.end());
  return changes;
}

// "branch #number into target: base..head", or the branch alone.
std::string Where(const Context& context) {
  const v1::PullRequest& pull = context.run.pull_request();
  if (!context.run.has_pull_request()) return context.run.branch();
  return absl::Substitute("$0 #$1 into $2: $3..$4", context.run.branch(),
                          pull.number(), pull.target_branch(),
                          pull.base_commit(), pull.head_commit());
}

// "job|build|attempt|shard/count|link".
std::string Who(const Context& context) {
  const v1::Run& run = context.run;
  return absl::Substitute(
      "$0|$1|$2|$3/$4|$5", run.job(), run.build(), run.attempt(), run.shard(),
      run.shard_count(),
      run.links().contains("job") ? run.links().at("job") : "");
}

class OnCi : public CheckoutTest {
 protected:
  std::string PullFrom(const std::string& base) const {
    return absl::StrCat("topic #7 into main: ", base, "..", head_);
  }

  Variables GitHubPush() {
    const std::string event = root_ / "push.json";
    Write(event, R"({"repository": {"default_branch": "main"}})");
    return {{"GITHUB_ACTIONS", "true"},
            {"GITHUB_EVENT_NAME", "push"},
            {"GITHUB_EVENT_PATH", event},
            {"GITHUB_WORKSPACE", std::filesystem::current_path()},
            {"GITHUB_SHA", tip_},
            {"GITHUB_REF", "refs/heads/main"},
            {"GITHUB_REF_NAME", "main"},
            {"GITHUB_HEAD_REF", ""},
            {"GITHUB_SERVER_URL", "https://github.example"},
            {"GITHUB_REPOSITORY", "o/r"},
            {"GITHUB_WORKFLOW", "CI"},
            {"GITHUB_JOB", "bench"},
            {"GITHUB_RUN_ID", "99"},
            {"GITHUB_RUN_ATTEMPT", "2"}};
  }

  // A job on the default branch's tip, whose event has `members`.
  Variables GitHubJobFor(const std::string& name, const std::string& members) {
    const std::string event = root_ / "event.json";
    Write(event,
          absl::StrCat(R"({"repository": {"id": 1, "default_branch": "main"},)",
                       members, "}"));
    return With(GitHubPush(),
                {{"GITHUB_EVENT_NAME", name}, {"GITHUB_EVENT_PATH", event}});
  }

  // The event's base lags behind the target's tip, as it often does.
  Variables GitHubPull(const char* merged = "false") {
    const std::string event = root_ / "pull.json";
    Write(event, absl::Substitute(R"({"pull_request": {"number": 7,
        "merged": $2, "head": {"ref": "topic", "sha": "$0"},
        "base": {"ref": "main", "sha": "$1"}}})",
                                  head_, first_, merged));
    return With(GitHubPush(), {{"GITHUB_EVENT_NAME", "pull_request"},
                               {"GITHUB_EVENT_PATH", event},
                               {"GITHUB_SHA", merge_},
                               {"GITHUB_REF", "refs/pull/7/merge"},
                               {"GITHUB_REF_NAME", "7/merge"},
                               {"GITHUB_HEAD_REF", "topic"},
                               {"GITHUB_BASE_REF", "main"}});
  }
};

TEST_F(OnCi, GitHubPushAtDepthOne) {
  EnterShallowClone("main");
  const Context context = Find(GitHubPush());
  EXPECT_EQ(context.run.commit(), tip_);
  EXPECT_THAT(context.run.ancestry(0).parents(), ElementsAre(fork_));
  EXPECT_EQ(Where(context), "main");
  EXPECT_EQ(context.run.default_branch(), "main");
  EXPECT_EQ(Who(context),
            "CI / bench|99|2|0/0|"
            "https://github.example/o/r/actions/runs/99/attempts/2");
}

TEST_F(OnCi, GitHubMergeCommitIsComparedWithItsFirstParent) {
  EnterShallowClone("refs/pull/7/merge");
  const Context context = Find(GitHubPull());
  EXPECT_EQ(context.run.commit(), merge_);
  EXPECT_EQ(Where(context), PullFrom(tip_));
  EXPECT_THAT(context.warnings, IsEmpty());
  for (const char* event : {"{", "[]", R"({"pull_request": 3})", ""}) {
    const Variables variables = GitHubPull();
    Write(variables.at("GITHUB_EVENT_PATH"), event);
    EXPECT_EQ(Where(Find(variables)), PullFrom(tip_)) << event;
  }
}

TEST_F(OnCi, GitHubHeadIsComparedWithItsMergeBase) {
  EnterFullClone();
  RunGit({"checkout", "--detach", head_});
  EXPECT_EQ(Where(Find(GitHubPull())), PullFrom(fork_));
  EnterShallowClone("topic");
  const Context shallow = Find(GitHubPull());
  EXPECT_EQ(shallow.run.commit(), head_);
  EXPECT_EQ(Where(shallow), PullFrom(first_));
  EXPECT_THAT(shallow.warnings, ElementsAre(HasSubstr("fetch more history")));
}

TEST_F(OnCi, GitHubWithoutACheckout) {
  EnterEmptyFolder();
  const Context context = Find(GitHubPull());
  EXPECT_EQ(context.run.commit(), merge_);
  EXPECT_EQ(Where(context), PullFrom(first_));
}

TEST_F(OnCi, APullRequestsJobMayMeasureItsTarget) {
  EnterShallowClone("refs/pull/7/merge");
  RunGit({"fetch", "--depth=1", root_ / "project", tip_});
  RunGit({"checkout", "--detach", tip_});
  EXPECT_EQ(Where(Find(GitHubPull())), "main");
}

TEST_F(OnCi, GitHubTargetEventIsAPullRequestOnlyIfThatIsCheckedOut) {
  const Variables event =
      With(GitHubPull(), {{"GITHUB_EVENT_NAME", "pull_request_target"},
                          {"GITHUB_SHA", tip_},
                          {"GITHUB_REF", "refs/heads/main"}});
  EnterShallowClone("main");
  EXPECT_EQ(Where(Find(event)), "main");
  EnterShallowClone("refs/pull/7/merge");
  EXPECT_EQ(Where(Find(event)), PullFrom(tip_));
}

TEST_F(OnCi, GitHubTargetEventRunsOnTheDefaultBranchWhateverItsTarget) {
  const Variables event = GitHubJobFor(
      "pull_request_target",
      absl::Substitute(
          R"("pull_request": {"number": 7, "head": {"ref": "topic", "sha": "$0"},
                          "base": {"ref": "release", "sha": "$1"}})",
          head_, first_));
  EnterShallowClone("main");
  EXPECT_EQ(Where(Find(event)), "main");
  EnterFullClone();
  RunGit({"checkout", "--detach", first_});
  EXPECT_EQ(Where(Find(event)), "release");
  const std::string pull =
      absl::StrCat("topic #7 into release: ", first_, "..", head_);
  RunGit({"checkout", "--detach", head_});
  EXPECT_EQ(Where(Find(event)), pull);
  EnterEmptyFolder();
  EXPECT_EQ(Where(Find(event)), pull);
}

TEST_F(OnCi, GitHubWorkflowRunIsOfWhatStartedTheEarlierRun) {
  const auto after = [this](const char* cause, const std::string& pulls) {
    return GitHubJobFor("workflow_run",
                        absl::Substitute(
                            R"("workflow_run": {"event": "$0", "head_sha": "$1",
                            "head_branch": "topic", "pull_requests": [$2]})",
                            cause, head_, pulls));
  };
  const std::string listed = absl::Substitute(
      R"({"number": 7, "base": {"ref": "main", "sha": "$0"}})", tip_);
  const auto refused = test::IsError(absl::StatusCode::kInvalidArgument,
                                     "--pr NUMBER and --commit");
  EnterShallowClone("main");
  EXPECT_EQ(Where(Find(after("pull_request", listed))), PullFrom(tip_));
  const Context pushed = Find(after("push", listed));
  EXPECT_EQ(pushed.run.commit(), head_);
  EXPECT_EQ(Where(pushed), "topic");
  // A command here measures the default branch, or a program from elsewhere.
  EXPECT_THAT(FindContext({.measures_checkout = true},
                          WithGit(after("pull_request", listed)))
                  .status(),
              refused);
  EXPECT_EQ(Where(Find(after("pull_request", listed), {.pull_request = 0})),
            "main");
  for (const std::string& unclear :
       {std::string(), absl::StrCat(listed, ",", listed),
        std::string(R"({"number": 3, "base": {"repo": {"id": 2}}})")}) {
    EXPECT_THAT(
        FindContext({}, WithGit(after("pull_request", unclear))).status(),
        refused);
  }
  EXPECT_THAT(FindContext({}, WithGit(after("issue_comment", ""))).status(),
              refused);
  const Context named = Find(after("pull_request", ""), {.pull_request = 7});
  EXPECT_EQ(named.run.commit(), head_);
  EXPECT_EQ(named.run.pull_request().number(), 7);
}

TEST_F(OnCi, GitHubCommentOnAPullRequestNeedsItsCheckout) {
  const Variables event = GitHubJobFor(
      "issue_comment", R"("issue": {"number": 7, "pull_request": {}})");
  EXPECT_THAT(FindContext({}, WithGit(event)).status(),
              test::IsError(absl::StatusCode::kInvalidArgument, "--commit"));
  EXPECT_EQ(Where(Find(event, {.pull_request = 0})), "main");
  RunGit({"checkout", "topic"});
  EXPECT_EQ(Where(Find(event)),
            absl::StrCat("topic #7 into : ", fork_, "..", head_));
}

TEST_F(OnCi, AMergeQueuesBranchIsItsPullRequestOnAnyCi) {
  const std::string branch = "gh-readonly-queue/release/2/pr-7-" + tip_;
  EnterShallowClone("refs/pull/7/merge");
  EXPECT_EQ(Where(Find({{"BUILDKITE", "true"},
                        {"BUILDKITE_COMMIT", merge_},
                        {"BUILDKITE_BRANCH", branch}})),
            absl::StrCat(branch, " #7 into release/2: ", tip_, "..", merge_));
}

TEST_F(OnCi, AnotherUsersCheckoutIsReadOnlyInTheWorkspace) {
  const Variables inside =
      With(GitHubPush(), {{"GIT_TEST_ASSUME_DIFFERENT_OWNER", "1"}});
  for (const std::string workspace : {root_, root_ / "project"}) {
    const Context context =
        Find(With(inside, {{"GITHUB_WORKSPACE", workspace}}));
    EXPECT_THAT(Revisions(context.run), ElementsAre(tip_, fork_, first_));
    EXPECT_THAT(context.warnings, IsEmpty());
  }
  EXPECT_THAT(Find(With(inside, {{"GITHUB_WORKSPACE", ""}})).warnings,
              ElementsAre(HasSubstr("git cannot read")));
}

TEST_F(OnCi, AzureTellsTheDefaultBranchByItsUsualName) {
  const auto default_on = [this](const std::string& branch) {
    return Find({{"TF_BUILD", "True"},
                 {"BUILD_SOURCEBRANCH", "refs/heads/" + branch}})
        .run.default_branch();
  };
  EXPECT_EQ(default_on("master"), "main");
  EnterShallowClone("main");
  EXPECT_EQ(default_on("master"), "master");
  EXPECT_EQ(default_on("topic"), "");
}

TEST_F(OnCi, AChangeBringsItsOwnRenames) {
  Write("benchwatch.toml", "[[rename]]\nfrom = 'old*'\nto = 'new*'");
  EXPECT_THAT(Find().run.renames(), IsEmpty());
  EXPECT_EQ(Find({}, {.pull_request = 7}).run.renames_size(), 1);
  RunGit({"checkout", "topic"});
  const Context context = Find();
  ASSERT_EQ(context.run.renames_size(), 1);
  EXPECT_EQ(context.run.renames(0).from_benchmark(), "old*");
  EXPECT_EQ(context.run.renames(0).to_benchmark(), "new*");
  std::string too_many;
  for (int i = 0; i <= 1000; ++i) {
    absl::StrAppend(&too_many, "[[rename]]\nfrom = 'a", i, "'\nto = 'b", i,
                    "'\n");
  }
  for (const std::string& broken : {std::string("[[rename"), too_many}) {
    Write("benchwatch.toml", broken);
    const Context without = Find();
    EXPECT_THAT(without.run.renames(), IsEmpty());
    EXPECT_THAT(without.warnings, ElementsAre(HasSubstr("benchwatch.toml")));
  }
}

TEST_F(OnCi, GitHubMergedPullRequestIsItsTarget) {
  EXPECT_EQ(Where(Find(With(
                GitHubPull("true"),
                {{"GITHUB_SHA", tip_}, {"GITHUB_REF", "refs/heads/main"}}))),
            "main");
}

TEST_F(OnCi, GitHubMergeQueueStaysOutOfHistory) {
  EnterShallowClone("refs/pull/7/merge");
  const Variables variables =
      With(GitHubPush(),
           {{"GITHUB_EVENT_NAME", "merge_group"},
            {"GITHUB_SHA", merge_},
            {"GITHUB_REF", "refs/heads/gh-readonly-queue/main/pr-7-" + tip_}});
  Write(variables.at("GITHUB_EVENT_PATH"),
        absl::Substitute(R"({"merge_group": {"base_sha": "$0",
                                             "base_ref": "refs/heads/main"}})",
                         tip_));
  EXPECT_THAT(Where(Find(variables)),
              HasSubstr(absl::StrCat("#7 into main: ", tip_, "..", merge_)));
}

TEST_F(OnCi, ATagJoinsABranchOnlyIfGitSaysSo) {
  const Variables tag = With(GitHubPush(), {{"GITHUB_REF", "refs/tags/v1"},
                                            {"GITHUB_REF_NAME", "v1"}});
  EXPECT_EQ(Where(Find(tag)), "main");
  EnterShallowClone("main");
  EXPECT_EQ(Where(Find(tag)), "tags/v1");
}

TEST_F(OnCi, AnotherCommitInTheWorkspaceDoesNotJoinTheTriggersBranch) {
  EnterShallowClone("topic");
  const Context context = Find(GitHubPush());
  EXPECT_EQ(context.run.commit(), head_);
  EXPECT_EQ(Where(context), "detached");
  EXPECT_THAT(context.warnings, ElementsAre(HasSubstr("pass --branch")));
}

TEST_F(OnCi, AnUnrelatedCheckoutCountsOnlyWithRepo) {
  const Variables pull = GitHubPull();
  EnterEmptyFolder();
  RunGit({"init", "--initial-branch=trunk"});
  const std::string other = Commit("Another project");
  const Context ignored = Find(pull);
  EXPECT_EQ(ignored.run.commit(), merge_);
  EXPECT_THAT(ignored.run.ancestry(), IsEmpty());
  EXPECT_THAT(ignored.warnings, ElementsAre(HasSubstr("pass --repo")));
  const Context named = Find(pull, {.repo = "."});
  EXPECT_EQ(named.run.commit(), other);
  EXPECT_EQ(Where(named), "trunk");
}

TEST_F(OnCi, FlagsWin) {
  EnterShallowClone("refs/pull/7/merge");
  const Context context =
      Find(GitHubPull(),
           {.branch = "b", .pull_request = 0, .environment = "e", .job = "j"});
  EXPECT_EQ(Where(context), "b");
  EXPECT_EQ(context.run.environment(), "e");
  EXPECT_EQ(context.run.job(), "j");
  EXPECT_EQ(Where(Find(GitHubPull(), {.commit = "build-12"})),
            "topic #7 into main: ..build-12");
}

TEST_F(OnCi, GitLab) {
  const Variables request = {{"GITLAB_CI", "true"},
                             {"CI_COMMIT_SHA", head_},
                             {"CI_COMMIT_REF_NAME", "topic"},
                             {"CI_DEFAULT_BRANCH", "main"},
                             {"CI_MERGE_REQUEST_IID", "7"},
                             {"CI_MERGE_REQUEST_EVENT_TYPE", "detached"},
                             {"CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main"},
                             {"CI_MERGE_REQUEST_DIFF_BASE_SHA", fork_},
                             {"CI_PIPELINE_ID", "5"},
                             {"CI_JOB_NAME", "bench 2/3"},
                             {"CI_NODE_INDEX", "2"},
                             {"CI_NODE_TOTAL", "3"},
                             {"CI_JOB_URL", "https://gitlab.example/j/8"}};
  EnterShallowClone("topic");
  EXPECT_EQ(Where(Find(request)), PullFrom(fork_));
  EXPECT_EQ(Who(Find(request)), "bench|5|0|2/3|https://gitlab.example/j/8");
  EXPECT_THAT(Who(Find(With(request, {{"CI_JOB_NAME", "bench: [arm64]"}}))),
              HasSubstr("bench: [arm64]|5|0|0/0"));
  EnterShallowClone("refs/pull/7/merge");
  EXPECT_EQ(Where(Find(With(request,
                            {{"CI_COMMIT_SHA", merge_},
                             {"CI_MERGE_REQUEST_EVENT_TYPE", "merged_result"},
                             {"CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", head_}}))),
            PullFrom(tip_));
}

TEST_F(OnCi, JenkinsFreestyle) {
  EnterShallowClone("main");
  EXPECT_EQ(Where(Find({{"JENKINS_URL", "https://jenkins.example/"},
                        {"GIT_COMMIT", tip_},
                        {"GIT_BRANCH", "origin/release/2"}})),
            "release/2");
}

TEST_F(OnCi, JenkinsMergesTheTargetIntoTheHead) {
  EnterFullClone();
  RunGit({"checkout", "--detach", head_});
  RunGit({"merge", tip_});
  for (const std::string& commit : {head_, RunGit({"rev-parse", "HEAD"})}) {
    const Context context = Find({{"JENKINS_URL", "https://jenkins.example/"},
                                  {"GIT_COMMIT", commit},
                                  {"BRANCH_NAME", "PR-7"},
                                  {"CHANGE_ID", "7"},
                                  {"CHANGE_BRANCH", "topic"},
                                  {"CHANGE_TARGET", "main"},
                                  {"JOB_NAME", "team/app/PR-7"},
                                  {"STAGE_NAME", "Bench"},
                                  {"BUILD_TAG", "jenkins-app-PR-7-4"},
                                  {"BUILD_URL", "https://jenkins.example/4/"}});
    EXPECT_EQ(Where(context), PullFrom(tip_));
    EXPECT_EQ(Who(context),
              "team/app / Bench|jenkins-app-PR-7-4|0|0/0|"
              "https://jenkins.example/4/");
  }
}

TEST_F(OnCi, Azure) {
  const Variables push = {{"TF_BUILD", "True"},
                          {"BUILD_SOURCEVERSION", merge_},
                          {"BUILD_SOURCEBRANCH", "refs/heads/release/2"},
                          {"BUILD_DEFINITIONNAME", "app"},
                          {"BUILD_BUILDID", "31"},
                          {"SYSTEM_COLLECTIONURI", "https://azure.example/o/"},
                          {"SYSTEM_TEAMPROJECTID", "p"},
                          {"SYSTEM_PHASENAME", "bench"},
                          {"SYSTEM_JOBDISPLAYNAME", "bench arm64"},
                          {"SYSTEM_JOBATTEMPT", "1"},
                          {"SYSTEM_JOBPOSITIONINPHASE", "2"},
                          {"SYSTEM_TOTALJOBSINPHASE", "2"}};
  EnterShallowClone("refs/pull/7/merge");
  EXPECT_EQ(Where(Find(push)), "release/2");
  EXPECT_EQ(Who(Find(push)),
            "app / bench arm64|31|1|0/0|"
            "https://azure.example/o/p/_build/results?buildId=31");
  const Context sliced = Find(
      With(push, {{"SYSTEM_PARALLELEXECUTIONTYPE", "MultiMachine"},
                  {"BUILD_SOURCEBRANCH", "refs/pull/7/merge"},
                  {"SYSTEM_PULLREQUEST_PULLREQUESTID", "123456789012"},
                  {"SYSTEM_PULLREQUEST_PULLREQUESTNUMBER", "7"},
                  {"SYSTEM_PULLREQUEST_SOURCEBRANCH", "refs/heads/topic"},
                  {"SYSTEM_PULLREQUEST_TARGETBRANCH", "refs/heads/main"}}));
  EXPECT_EQ(Where(sliced), PullFrom(tip_));
  EXPECT_THAT(Who(sliced), HasSubstr("app / bench|31|1|2/2"));
}

TEST_F(OnCi, Buildkite) {
  const Variables push = {{"BUILDKITE", "true"},
                          {"BUILDKITE_COMMIT", "HEAD"},
                          {"BUILDKITE_BRANCH", "topic"},
                          {"BUILDKITE_PULL_REQUEST", "false"},
                          {"BUILDKITE_PULL_REQUEST_BASE_BRANCH", "main"},
                          {"BUILDKITE_PIPELINE_SLUG", "app"},
                          {"BUILDKITE_LABEL", "Bench 0"},
                          {"BUILDKITE_STEP_KEY", "bench"},
                          {"BUILDKITE_BUILD_ID", "b"},
                          {"BUILDKITE_BUILD_URL", "https://kite.example/3"},
                          {"BUILDKITE_JOB_ID", "j"},
                          {"BUILDKITE_RETRY_COUNT", "0"},
                          {"BUILDKITE_PARALLEL_JOB", "0"},
                          {"BUILDKITE_PARALLEL_JOB_COUNT", "4"}};
  const Variables pull = With(
      push, {{"BUILDKITE_COMMIT", head_}, {"BUILDKITE_PULL_REQUEST", "7"}});
  EnterFullClone();
  RunGit({"checkout", "--detach", head_});
  EXPECT_EQ(Find(push).run.commit(), head_);
  EXPECT_EQ(Where(Find(push)), "topic");
  EXPECT_EQ(Who(Find(push)), "app / bench|b|1|1/4|https://kite.example/3#j");
  EXPECT_EQ(Where(Find(pull)), PullFrom(fork_));
  EnterShallowClone("refs/pull/7/merge");
  EXPECT_EQ(
      Where(Find(With(
          pull, {{"BUILDKITE_PULL_REQUEST_USING_MERGE_REFSPEC", "true"}}))),
      PullFrom(tip_));
}

TEST_F(OnCi, CircleCi) {
  const Variables pull = {
      {"CIRCLECI", "true"},
      {"CIRCLE_SHA1", head_},
      {"CIRCLE_BRANCH", "topic"},
      {"CIRCLE_PULL_REQUEST", "https://github.example/o/r/pull/7"},
      {"CIRCLE_JOB", "bench"},
      {"CIRCLE_WORKFLOW_ID", "w"},
      {"CIRCLE_NODE_INDEX", "0"},
      {"CIRCLE_NODE_TOTAL", "1"},
      {"CIRCLE_BUILD_URL", "https://circle.example/6"}};
  EnterFullClone();
  // An open pull request from main into another branch.
  EXPECT_EQ(Where(Find(With(
                pull, {{"CIRCLE_SHA1", tip_}, {"CIRCLE_BRANCH", "main"}}))),
            "main");
  // CircleCI's checkout also moves the local default branch to the commit.
  RunGit({"reset", "--hard", head_});
  EXPECT_EQ(Where(Find(pull)),
            absl::StrCat("topic #7 into : ", fork_, "..", head_));
  EXPECT_EQ(Who(Find(pull)), "bench|w|0|0/0|https://circle.example/6");
}

TEST_F(OnCi, OddVariablesNeverMakeARunInvalid) {
  const Context context =
      Find({{"GITLAB_CI", "true"},
            {"CI_COMMIT_REF_NAME", std::string(300, '\xff')},
            {"CI_MERGE_REQUEST_IID", "-1"},
            {"CI_JOB_NAME", "bench 9/2"},
            {"CI_NODE_INDEX", "9"},
            {"CI_NODE_TOTAL", "2"},
            {"CI_JOB_URL", "javascript:alert(1)"}});
  EXPECT_FALSE(context.run.has_pull_request());
  EXPECT_EQ(Who(context), "bench||0|0/0|");
}

}  // namespace
}  // namespace benchwatch::ci
