#include "clients/ci/placement.h"

#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"

namespace benchwatch::ci {
namespace {

// Works out one Placement, each step from those before it.
class PlacementResolver {
 public:
  PlacementResolver(const Overrides& overrides, const Job& job, const Git& git)
      : overrides_(overrides), job_(job), git_(git), trigger_(job.trigger) {}

  absl::StatusOr<Placement> Place() && {
    ReadCheckout();
    RETURN_IF_ERROR(ChooseWorkflowOrTrigger());
    FindCommit();
    place_.default_branch = Either(trigger_.default_branch,
                                   {known_ ? git_.DefaultBranch() : "", "git"});
    place_.default_branch =
        Either(place_.default_branch, trigger_.likely_default_branch);
    RETURN_IF_ERROR(FindPullRequest());
    if (place_.pull_request) FindBaseAndHead();
    place_.branch = FindBranch();
    RETURN_IF_ERROR(ApplyParent());
    return std::move(place_);
  }

 private:
  void ReadCheckout() {
    checked_out_ = git_.Resolve("HEAD").value_or("");
    if (!checked_out_.empty()) return;
    const absl::Status status = git_.Run({"rev-parse", "--git-dir"}).status();
    if (absl::IsFailedPrecondition(status) &&
        !absl::StrContains(status.message(), "not a git repository")) {
      Warn(
          "git cannot read the checkout, so the commit's ancestry is unknown: ",
          status.message().substr(0, status.message().find('\n')));
    }
  }

  static absl::Status UnplacedError() {
    return absl::InvalidArgumentError(
        "cannot tell which commit was measured: another commit triggered this "
        "job, but the job runs on the default branch\n"
        "Pass --pr NUMBER and --commit REV, with --pr 0 if this is not a pull "
        "request.");
  }

  // A job that runs on the default branch on behalf of another commit has that
  // branch checked out unless it asks for more, which says little of what its
  // results are of.
  absl::Status ChooseWorkflowOrTrigger() {
    const Workflow workflow = trigger_.workflow;
    if (!workflow.commit) return absl::OkStatus();
    const bool named = !overrides_.commit.empty();
    const std::string commit =
        named ? git_.Resolve(overrides_.commit).value_or(overrides_.commit)
              : checked_out_;
    const bool at_workflow =
        commit == workflow.commit.value && commit != trigger_.commit.value;
    const bool same_branch = !trigger_.pull.number && !trigger_.pull.unnamed &&
                             trigger_.branch.value == workflow.branch.value;
    if (at_workflow && overrides_.pull_request.value_or(0) == 0 &&
        (named || overrides_.pull_request || !workflow.handles_others_results ||
         (same_branch && overrides_.measures_checkout))) {
      trigger_ = {.commit = workflow.commit,
                  .branch = workflow.branch,
                  .default_branch = trigger_.default_branch};
      return absl::OkStatus();
    }
    if (named || (!at_workflow && !commit.empty())) return absl::OkStatus();
    if (!trigger_.commit || (at_workflow && overrides_.measures_checkout))
      return UnplacedError();
    ignore_checkout_ = true;
    trigger_.pull.base = Either(trigger_.pull.base, trigger_.pull.target_tip);
    return absl::OkStatus();
  }

  // False where the checkout may be of any other repository.
  bool CheckoutHasTrigger() const {
    if (!trigger_.commit || git_.Resolve(trigger_.commit.value) ||
        git_.Resolve(trigger_.pull.head.value) ||
        git_.Resolve(trigger_.workflow.commit.value)) {
      return true;
    }
    const std::vector<v1::Commit> top = git_.Ancestry(checked_out_, 1);
    return !top.empty() &&
           (absl::c_linear_search(top[0].parents(), trigger_.commit.value) ||
            absl::c_linear_search(top[0].parents(), trigger_.pull.head.value));
  }

  bool CheckoutIsWorkspace() const {
    std::error_code ignored;
    return std::filesystem::equivalent(
        git_.Run({"rev-parse", "--show-toplevel"}).value_or(""),
        job_.workspace.value, ignored);
  }

  void FindCommit() {
    Fact checkout = {ignore_checkout_ ? "" : checked_out_, "git"};
    if (checkout && !CheckoutHasTrigger() && !CheckoutIsWorkspace()) {
      if (!overrides_.repo.empty()) {
        trigger_ = {};
      } else if (overrides_.commit.empty()) {
        checkout = {};
        Warn("the checkout here lacks the commit in ", trigger_.commit.source,
             " and was ignored; pass --repo . if it is the measured code");
      }
    }
    if (checkout.value == trigger_.commit.value) checkout = trigger_.commit;
    place_.commit = Either({overrides_.commit, "--commit"},
                           Either(checkout, trigger_.commit));
    const std::optional<std::string> hash = git_.Resolve(place_.commit.value);
    known_ = hash.has_value();
    if (!known_) return;
    place_.commit.value = *hash;
    place_.ancestry = git_.Ancestry(*hash, kAncestryLimit);
    place_.dirty = *hash == checked_out_ && git_.IsDirty();
    trigger_.commit = Expanded(trigger_.commit);
  }

  // True where a pull request's job measures its target, to have a baseline.
  bool MeasuresTarget() const {
    const PullRequestFacts& pull = trigger_.pull;
    const std::string& commit = place_.commit.value;
    if (commit.empty() || commit == pull.head.value) return false;
    if (commit == pull.target_tip.value || commit == pull.base.value) {
      return true;
    }
    if (!known_ || commit == trigger_.commit.value) return false;
    std::vector<std::string> tips = git_.Tips(TargetOr(pull.target_branch));
    if (pull.builds_merge && trigger_.commit) {
      for (const v1::Commit& merge : git_.Ancestry(trigger_.commit.value, 1)) {
        if (merge.parents_size() == 2) tips.push_back(merge.parents(0));
      }
    }
    return absl::c_any_of(tips, [&](const std::string& tip) {
      return git_.IsAncestor(commit, tip);
    });
  }

  absl::Status FindPullRequest() {
    PullRequestFacts& pull = trigger_.pull;
    if (const std::optional<int> number = overrides_.pull_request) {
      if (*number < 0) {
        return absl::InvalidArgumentError(
            "--pr is negative\nGive the pull request's number, or 0 for none.");
      }
      const Fact given = {*number > 0 ? absl::StrCat(*number) : "", "--pr"};
      if (given.value != pull.number.value) pull = {};
      pull.number = given;
    } else if (pull.unnamed) {
      return UnplacedError();
    } else if (pull.incidental &&
               trigger_.branch.value == place_.default_branch.value) {
      pull = {};
    } else if (pull.number && overrides_.base_commit.empty() &&
               MeasuresTarget()) {
      trigger_ = {.commit = place_.commit,
                  .branch = Either(pull.target_branch, place_.default_branch)};
    }
    place_.pull_request = pull.number;
    place_.target_branch = Either({overrides_.target_branch, "--target-branch"},
                                  pull.target_branch);
    if (!pull.number &&
        (place_.target_branch || !overrides_.base_commit.empty())) {
      return absl::InvalidArgumentError(
          "--base-commit and --target-branch describe a pull request, and "
          "none was found; give its number with --pr");
    }
    return absl::OkStatus();
  }

  // Which parent is the pull request's head, if the measured commit is a merge
  // that the CI made. One that its author made is the head itself.
  std::optional<int> HeadParent() const {
    if (place_.ancestry.empty() || place_.ancestry[0].parents_size() != 2) {
      return std::nullopt;
    }
    const v1::Commit& merge = place_.ancestry[0];
    const PullRequestFacts& pull = trigger_.pull;
    if (merge.revision() == pull.head.value) return std::nullopt;
    const std::string head = Either(pull.head, trigger_.commit).value;
    for (const int parent : {1, 0}) {
      if (merge.parents(parent) == head) return parent;
    }
    if (pull.builds_merge &&
        (!trigger_.commit || merge.revision() == trigger_.commit.value)) {
      return 1;
    }
    // Jenkins merges the target into the head, and says so nowhere else.
    if (merge.subject() ==
        absl::StrCat("Merge commit '", merge.parents(1), "' into HEAD")) {
      return 0;
    }
    // GitHub's merge, checked out for an event that does not name the head.
    if (merge.subject() ==
        absl::StrCat("Merge ", merge.parents(1), " into ", merge.parents(0)))
      return 1;
    return std::nullopt;
  }

  // The newest of the commit's merge bases with what is known of the target.
  Fact MergeBase() const {
    if (!known_) return {};
    const std::string target = TargetOr(place_.target_branch);
    std::vector<std::string> tips = git_.Tips(target);
    if (const Fact& tip = trigger_.pull.target_tip) tips.push_back(tip.value);
    Fact newest = {.source = absl::StrCat("merge base with ", target)};
    for (const std::string& tip : tips) {
      const std::optional<std::string> base =
          git_.MergeBase(place_.commit.value, tip);
      // A local branch of the target's name may be the pull request itself.
      if (base && (!newest || (*base != place_.commit.value &&
                               git_.IsAncestor(newest.value, *base)))) {
        newest.value = *base;
      }
    }
    return newest;
  }

  void FindBaseAndHead() {
    const PullRequestFacts& pull = trigger_.pull;
    const bool as_triggered = place_.commit.value == trigger_.commit.value;
    place_.base = Expanded({overrides_.base_commit, "--base-commit"});
    place_.head = place_.commit;
    if (const std::optional<int> head = HeadParent()) {
      const v1::Commit& merge = place_.ancestry[0];
      place_.head = {merge.parents(*head), "parent of the merge"};
      place_.base =
          Either(place_.base, {merge.parents(1 - *head), place_.head.source});
    } else if (known_ || as_triggered) {
      if (pull.builds_merge && as_triggered) {
        place_.head = Either(pull.head, place_.head);
        place_.base = Either(place_.base, pull.target_tip);
      }
      if (!place_.base) place_.base = Either(pull.base, MergeBase());
      if (!place_.base) {
        place_.base = pull.target_tip;
        Warn(
            "the pull request's merge base is not in this checkout, so it is "
            "compared with a recent commit of its target; fetch more history "
            "or pass --base-commit");
      }
    }
    AddAncestry(place_.base, kAncestryLimit);
    AddAncestry(place_.head, 1);
  }

  Fact FindBranch() {
    if (!overrides_.branch.empty()) return {overrides_.branch, "--branch"};
    const std::string& commit = place_.commit.value;
    const bool as_triggered = !trigger_.commit || !known_ ||
                              place_.pull_request ||
                              git_.IsAncestor(commit, trigger_.commit.value) ||
                              commit == trigger_.commit.value;
    if (trigger_.branch && as_triggered) return trigger_.branch;
    if (const Fact branch = known_ ? BranchInGit() : Fact()) return branch;
    // No branch would mean the default one, whose history these must not join.
    if (trigger_.tag && as_triggered) {
      return {absl::StrCat("tags/", trigger_.tag.value), trigger_.tag.source};
    }
    if (as_triggered) return {};
    Warn("the measured commit is not the one in ", trigger_.commit.source,
         " and is on no branch here; pass --branch or --pr to place it");
    return {"detached", "git"};
  }

  Fact BranchInGit() const {
    const std::string current = git_.CurrentBranch();
    if (place_.commit.value == checked_out_ && !current.empty()) {
      return {current, "git"};
    }
    const std::vector<std::string> branches =
        git_.BranchesWith(place_.commit.value);
    constexpr char kSource[] = "git: has the commit";
    for (const std::string& liked : {place_.default_branch.value, current}) {
      if (absl::c_linear_search(branches, liked)) return {liked, kSource};
    }
    return {branches.empty() ? "" : branches.front(), kSource};
  }

  absl::Status ApplyParent() {
    if (overrides_.parent.empty() || !place_.commit) return absl::OkStatus();
    const Fact parent = Expanded({overrides_.parent, "--parent"});
    if (parent.value == place_.commit.value) {
      return absl::InvalidArgumentError(
          absl::StrCat("--parent ", model::Quote(parent.value),
                       " is the commit itself\nName the commit before it, or "
                       "leave --parent out."));
    }
    if (place_.ancestry.empty() ||
        place_.ancestry[0].revision() != place_.commit.value) {
      place_.ancestry.emplace(place_.ancestry.begin())
          ->set_revision(place_.commit.value);
    }
    v1::Commit& own = place_.ancestry[0];
    if (own.parents().empty() || own.parents(0) != parent.value) {
      own.clear_parents();
      own.add_parents(parent.value);
      AddAncestry(parent, kAncestryLimit);
    }
    return absl::OkStatus();
  }

  // A revision is git's only if the measured commit is.
  Fact Expanded(Fact revision) const {
    if (known_) {
      revision.value = git_.Resolve(revision.value).value_or(revision.value);
    }
    return revision;
  }

  void AddAncestry(const Fact& revision, int limit) {
    if (!known_ || !git_.Resolve(revision.value)) return;
    absl::flat_hash_set<std::string> listed;
    for (const v1::Commit& commit : place_.ancestry) {
      listed.insert(commit.revision());
    }
    for (v1::Commit& commit : git_.Ancestry(revision.value, limit)) {
      if (listed.contains(commit.revision())) continue;
      place_.ancestry.push_back(std::move(commit));
    }
  }

  std::string TargetOr(const Fact& target) const {
    return Either(target, place_.default_branch).value;
  }

  template <typename... Parts>
  void Warn(const Parts&... parts) {
    place_.warnings.push_back(absl::StrCat(parts...));
  }

  const Overrides& overrides_;
  const Job& job_;
  const Git& git_;
  // As much of the job's trigger as applies to the measured code.
  Trigger trigger_;
  std::string checked_out_;
  // True if the results are of the trigger, whatever is checked out.
  bool ignore_checkout_ = false;
  // True if git has the measured commit.
  bool known_ = false;
  Placement place_;
};

}  // namespace

absl::StatusOr<Placement> Place(const Overrides& overrides, const Job& job,
                                const Git& git) {
  return PlacementResolver(overrides, job, git).Place();
}

}  // namespace benchwatch::ci
