#include "clients/ci/providers.h"

#include <cstdint>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "clients/ci/github.h"
#include "clients/ci/lookup.h"
#include "re2/re2.h"

namespace benchwatch::ci {
namespace {

Fact CountFromOne(const Fact& index) {
  int32_t number = 0;
  if (!absl::SimpleAtoi(index.value, &number)) return {};
  return Number({absl::StrCat(int64_t{number} + 1), index.source});
}

Job GitLabCi(const Lookup& get) {
  Job job = {.workspace = get("CI_PROJECT_DIR"),
             .name = get("CI_JOB_NAME"),
             .build = get("CI_PIPELINE_ID"),
             .link = get("CI_JOB_URL")};
  job.trigger = {.commit = Hash(get("CI_COMMIT_SHA")),
                 .branch = get("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME",
                               "CI_COMMIT_BRANCH", "CI_COMMIT_REF_NAME"),
                 .tag = get("CI_COMMIT_TAG"),
                 .default_branch = get("CI_DEFAULT_BRANCH")};
  const bool merge = get.Is("CI_MERGE_REQUEST_EVENT_TYPE", "merged_result") ||
                     get.Is("CI_MERGE_REQUEST_EVENT_TYPE", "merge_train");
  job.trigger.pull = {
      .number =
          Number(get("CI_MERGE_REQUEST_IID", "CI_EXTERNAL_PULL_REQUEST_IID")),
      .target_branch = get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
                           "CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME"),
      .head = Hash(get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA")),
      .base = merge ? Fact() : Hash(get("CI_MERGE_REQUEST_DIFF_BASE_SHA")),
      .target_tip = Hash(get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA",
                             "CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_SHA")),
      .builds_merge = merge};
  // A matrix has these variables too, but its jobs are named "job: [values]".
  if (const Fact split = Part(job.name, R"((.+) \d+/\d+)")) {
    job.name = split;
    job.shard = Number(get("CI_NODE_INDEX"));
    job.shard_count = Number(get("CI_NODE_TOTAL"));
  }
  return job;
}

Job Jenkins(const Lookup& get) {
  // A multibranch project ends its jobs' names with the branch.
  const Fact project =
      Either(get("BRANCH_NAME") ? Part(get("JOB_NAME"), "(.+)/[^/]+") : Fact(),
             get("JOB_NAME"));
  Job job = {.workspace = get("WORKSPACE"),
             .name = Joined({project, get("STAGE_NAME")}, " / "),
             .build = get("BUILD_TAG", "BUILD_NUMBER"),
             .link = get("BUILD_URL")};
  job.trigger = {
      .commit = Hash(get("GIT_COMMIT")),
      .branch = Either(get("CHANGE_BRANCH", "BRANCH_NAME", "GIT_LOCAL_BRANCH"),
                       Part(get("GIT_BRANCH"),
                            "(?:refs/remotes/|refs/heads/)?(?:origin/)?(.+)")),
      .tag = get("TAG_NAME"),
      .default_branch =
          get.Is("BRANCH_IS_PRIMARY", "true") ? get("BRANCH_NAME") : Fact(),
      .pull = {.number = Number(get("CHANGE_ID")),
               .target_branch = get("CHANGE_TARGET")}};
  return job;
}

Job AzurePipelines(const Lookup& get) {
  const bool split = get.Is("SYSTEM_PARALLELEXECUTIONTYPE", "MultiMachine");
  // Slices and the legs of a matrix share a phase, and have a job name each.
  Job job = {.workspace = get("BUILD_SOURCESDIRECTORY"),
             .name = Joined(
                 {get("BUILD_DEFINITIONNAME"),
                  get(split ? "SYSTEM_PHASENAME" : "SYSTEM_JOBDISPLAYNAME")},
                 " / "),
             .build = get("BUILD_BUILDID"),
             .attempt = Number(get("SYSTEM_JOBATTEMPT"))};
  if (split) {
    job.shard = Number(get("SYSTEM_JOBPOSITIONINPHASE"));
    job.shard_count = Number(get("SYSTEM_TOTALJOBSINPHASE"));
  }
  job.trigger = {
      .commit = Hash(get("BUILD_SOURCEVERSION")),
      .branch = BranchName(
          get("SYSTEM_PULLREQUEST_SOURCEBRANCH", "BUILD_SOURCEBRANCH")),
      .tag = Part(get("BUILD_SOURCEBRANCH"), "refs/tags/(.+)"),
      .pull = {
          .number = Number(get("SYSTEM_PULLREQUEST_PULLREQUESTNUMBER",
                               "SYSTEM_PULLREQUEST_PULLREQUESTID")),
          .target_branch = BranchName(get("SYSTEM_PULLREQUEST_TARGETBRANCH")),
          .head = Hash(get("SYSTEM_PULLREQUEST_SOURCECOMMITID")),
          .builds_merge = true}};
  // Azure names no default branch, and fetches no branch from which to tell.
  job.trigger.likely_default_branch =
      Part(Either(job.trigger.pull.target_branch, job.trigger.branch),
           "(main|master)");
  const Fact project = get("SYSTEM_TEAMPROJECTID", "SYSTEM_TEAMPROJECT");
  if (job.build && project) {
    job.link = {
        absl::StrCat(absl::StripSuffix(get("SYSTEM_COLLECTIONURI",
                                           "SYSTEM_TEAMFOUNDATIONCOLLECTIONURI")
                                           .value,
                                       "/"),
                     "/", project.value,
                     "/_build/results?buildId=", job.build.value),
        job.build.source};
  }
  return job;
}

Job Buildkite(const Lookup& get) {
  Job job = {.workspace = get("BUILDKITE_BUILD_CHECKOUT_PATH"),
             .build = get("BUILDKITE_BUILD_ID", "BUILDKITE_BUILD_NUMBER"),
             .attempt = CountFromOne(get("BUILDKITE_RETRY_COUNT")),
             .shard = CountFromOne(get("BUILDKITE_PARALLEL_JOB")),
             .shard_count = Number(get("BUILDKITE_PARALLEL_JOB_COUNT")),
             .link = Joined(
                 {get("BUILDKITE_BUILD_URL"), get("BUILDKITE_JOB_ID")}, "#")};
  // The jobs of a matrix share a key, and shards may differ in their labels.
  const Fact step = job.shard ? get("BUILDKITE_STEP_KEY", "BUILDKITE_LABEL")
                              : get("BUILDKITE_LABEL", "BUILDKITE_STEP_KEY");
  job.name = Joined({get("BUILDKITE_PIPELINE_SLUG"), step}, " / ");
  job.trigger = {
      .commit = Hash(get("BUILDKITE_COMMIT")),
      .branch = get("BUILDKITE_BRANCH"),
      .tag = get("BUILDKITE_TAG"),
      .default_branch = get("BUILDKITE_PIPELINE_DEFAULT_BRANCH"),
      .pull = {.number = Number(get("BUILDKITE_PULL_REQUEST")),
               .target_branch = get("BUILDKITE_PULL_REQUEST_BASE_BRANCH"),
               .builds_merge = get.Is(
                   "BUILDKITE_PULL_REQUEST_USING_MERGE_REFSPEC", "true")}};
  return job;
}

Job CircleCi(const Lookup& get) {
  Job job = {.workspace = get("CIRCLE_WORKING_DIRECTORY"),
             .name = get("CIRCLE_JOB"),
             .build = get("CIRCLE_WORKFLOW_ID", "CIRCLE_BUILD_NUM"),
             .shard = CountFromOne(get("CIRCLE_NODE_INDEX")),
             .shard_count = Number(get("CIRCLE_NODE_TOTAL")),
             .link = get("CIRCLE_BUILD_URL")};
  const Fact from_fork = get("CIRCLE_PR_NUMBER");
  job.trigger = {
      .commit = Hash(get("CIRCLE_SHA1")),
      .branch = get("CIRCLE_BRANCH"),
      .tag = get("CIRCLE_TAG"),
      .pull = {.number = Number(Either(
                   from_fork, Part(get("CIRCLE_PULL_REQUEST"), R"(.*/(\d+))"))),
               .incidental = !from_fork}};
  return job;
}

}  // namespace

Job DescribeJob(const Variables& variables) {
  struct Provider {
    const char* marker;
    const char* name;
    Job (*describe)(const Lookup&);
  };
  static constexpr Provider kProviders[] = {
      {"GITHUB_ACTIONS", "GitHub Actions", GitHubActions},
      {"GITLAB_CI", "GitLab CI", GitLabCi},
      {"TF_BUILD", "Azure Pipelines", AzurePipelines},
      {"BUILDKITE", "Buildkite", Buildkite},
      {"CIRCLECI", "CircleCI", CircleCi},
      // Last, as people also set this one to talk to a Jenkins from elsewhere.
      {"JENKINS_URL", "Jenkins", Jenkins},
  };
  const Lookup get(variables);
  for (const Provider& provider : kProviders) {
    if (!get(provider.marker) || get.Is(provider.marker, "false")) continue;
    Job job = provider.describe(get);
    job.service = {provider.name, provider.marker};
    job.link = Part(job.link, "(https?://.+)");
    RE2::Replace(&job.link.value, "^(https?://)[^/]*@", R"(\1)");
    if (job.trigger.tag) job.trigger.branch = {};
    PullRequestFacts& pull = job.trigger.pull;
    if (!pull.number && !pull.unnamed)
      pull = QueuedPullRequest(job.trigger.branch);
    return job;
  }
  return {};
}

}  // namespace benchwatch::ci
