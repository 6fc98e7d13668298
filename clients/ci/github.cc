#include "clients/ci/github.h"

#include <fstream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/model/text.h"
#include "nlohmann/json.hpp"

namespace benchwatch::ci {
namespace {

// The JSON document that describes what started a GitHub workflow.
class GitHubEvent {
 public:
  explicit GitHubEvent(const Fact& path) {
    if (std::ifstream file(path.value); file.peek() != EOF) {
      event_ = nlohmann::json::parse(file, nullptr, /*allow_exceptions=*/false);
    }
  }

  Fact operator()(const std::string& pointer) const {
    const nlohmann::json::json_pointer place(pointer);
    if (!event_.contains(place)) return {};
    const nlohmann::json& value = event_.at(place);
    if (value.is_null() || value.is_structured()) return {};
    return {model::ToStorableText(value.is_string() ? value.get<std::string>()
                                                    : value.dump()),
            "GITHUB_EVENT_PATH"};
  }

  bool Has(const std::string& pointer) const {
    return event_.contains(nlohmann::json::json_pointer(pointer));
  }

 private:
  nlohmann::json event_;
};

// `place` is where the event describes it.
PullRequestFacts PullRequestAt(const GitHubEvent& event,
                               const std::string& place) {
  return {.number = Number(event(place + "/number")),
          .target_branch = event(place + "/base/ref"),
          .head = Hash(event(place + "/head/sha")),
          .target_tip = Hash(event(place + "/base/sha"))};
}

PullRequestFacts GitHubPullRequest(const Lookup& get,
                                   const GitHubEvent& event) {
  const Fact ref = get("GITHUB_REF");
  if (get.Is("GITHUB_EVENT_NAME", "merge_group")) {
    return {.number = Number(Part(ref, R"(.*/pr-(\d+)-\w+)")),
            .target_branch = BranchName(event("/merge_group/base_ref")),
            .base = Hash(event("/merge_group/base_sha"))};
  }
  if (event("/pull_request/merged").value == "true") return {};
  const Fact merge_ref = Part(ref, R"(refs/pull/(\d+)/merge)");
  PullRequestFacts pull = PullRequestAt(event, "/pull_request");
  pull.number = Either(pull.number, Number(merge_ref));
  pull.target_branch = Either(get("GITHUB_BASE_REF"), pull.target_branch);
  pull.builds_merge = static_cast<bool>(merge_ref);
  return pull;
}

// What another workflow's run, or a suite of checks, was for.
Trigger TriggerOfEarlierRun(const GitHubEvent& event,
                            const std::string& place) {
  Trigger trigger = {.commit = Hash(event(place + "/head_sha")),
                     .branch = event(place + "/head_branch")};
  const Fact cause = event(place + "/event");
  // These list the pull requests that merely start from their branch.
  if (trigger.branch &&
      Part(cause,
           "(push|schedule|workflow_dispatch|release|create|merge_group)")) {
    return trigger;
  }
  // A run that was itself started indirectly names only the default branch.
  if (cause && !cause.value.starts_with("pull_request")) {
    return {.pull = {.unnamed = true}};
  }
  // The list lacks a fork's pull request, and has those into other
  // repositories.
  std::vector<PullRequestFacts> pulls;
  for (int i = 0; event.Has(absl::StrCat(place, "/pull_requests/", i)); ++i) {
    const std::string entry = absl::StrCat(place, "/pull_requests/", i);
    const Fact repository = event(entry + "/base/repo/id");
    if (!repository ||
        repository.value == Either(event("/repository/id"), repository).value) {
      pulls.push_back(PullRequestAt(event, entry));
    }
  }
  if (pulls.size() == 1 && pulls[0].number) {
    trigger.pull = pulls[0];
    // The list has the present head, which may be newer than the run.
    trigger.pull.head = trigger.commit = Either(trigger.commit, pulls[0].head);
  } else {
    // A suite of checks names no cause, and no branch for a fork's commit.
    trigger.pull.unnamed =
        place == "/workflow_run" || !trigger.branch || !pulls.empty();
  }
  return trigger;
}

// Some events start their workflow on the default branch, whatever they are
// about. `trigger` is what the variables say, and this is what the event does.
Trigger FollowEvent(const std::string& name, const GitHubEvent& event,
                    Trigger trigger, const Fact& own_branch) {
  Workflow workflow = {.commit = trigger.commit,
                       .branch = own_branch,
                       .handles_others_results = true};
  if (name == "pull_request_target" && trigger.pull.number) {
    trigger.commit = trigger.pull.head;
    workflow.handles_others_results = false;
  } else if (name == "workflow_run" || name == "check_suite") {
    trigger = TriggerOfEarlierRun(event, "/" + name);
  } else if (name == "check_run") {
    trigger = TriggerOfEarlierRun(event, "/check_run/check_suite");
  } else if (name == "issue_comment" && event.Has("/issue/pull_request")) {
    trigger = {.pull = {.number = Number(event("/issue/number")),
                        .target_tip = workflow.commit}};
  } else {
    return trigger;
  }
  trigger.workflow = workflow;
  return trigger;
}

}  // namespace

Job GitHubActions(const Lookup& get) {
  const GitHubEvent event(get("GITHUB_EVENT_PATH"));
  Job job = {.workspace = get("GITHUB_WORKSPACE"),
             .name = Joined({get("GITHUB_WORKFLOW"), get("GITHUB_JOB")}, " / "),
             .build = get("GITHUB_RUN_ID"),
             .attempt = Number(get("GITHUB_RUN_ATTEMPT"))};
  Trigger& trigger = job.trigger;
  trigger.commit = Hash(get("GITHUB_SHA"));
  trigger.pull = GitHubPullRequest(get, event);
  const Fact ref = get("GITHUB_REF");
  trigger.tag = get.Is("GITHUB_REF_TYPE", "tag") ? get("GITHUB_REF_NAME")
                                                 : Part(ref, "refs/tags/(.+)");
  const Fact own_branch =
      Either(Part(ref, "refs/heads/(.+)"), get("GITHUB_REF_NAME"));
  trigger.branch = own_branch;
  if (trigger.pull.number) {
    trigger.branch =
        Either(Either(get("GITHUB_HEAD_REF"), event("/pull_request/head/ref")),
               trigger.branch);
  }
  trigger =
      FollowEvent(get("GITHUB_EVENT_NAME").value, event, trigger, own_branch);
  trigger.default_branch = event("/repository/default_branch");
  // Gitea's pages number the runs of each repository from 1.
  const Fact page = get("GITEA_ACTIONS", "FORGEJO_ACTIONS")
                        ? get("GITHUB_RUN_NUMBER")
                        : job.build;
  if (page && get("GITHUB_REPOSITORY")) {
    job.link = {absl::StrCat(get("GITHUB_SERVER_URL").value, "/",
                             get("GITHUB_REPOSITORY").value, "/actions/runs/",
                             page.value),
                page.source};
    if (page.source == job.build.source && job.attempt &&
        job.attempt.value != "1") {
      absl::StrAppend(&job.link.value, "/attempts/", job.attempt.value);
    }
  }
  return job;
}

PullRequestFacts QueuedPullRequest(const Fact& branch) {
  const Fact entry = Part(branch, R"(gh-readonly-queue/(.+/pr-\d+-\w+))");
  return {.number = Number(Part(entry, R"(.+/pr-(\d+)-\w+)")),
          .target_branch = Part(entry, "(.+)/[^/]+"),
          .base = Hash(Part(entry, R"(.+-(\w+))"))};
}

}  // namespace benchwatch::ci
