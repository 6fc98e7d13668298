#include "core/survey/choice.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/model/keep_if.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/times.h"
#include "core/policy/pattern.h"
#include "core/survey/axis.h"
#include "core/survey/list_names.h"
#include "core/survey/local_source.h"
#include "core/survey/matrix.h"

namespace benchwatch::survey {
namespace {

absl::Status NoRuns(const Choice& choice) {
  std::string message = "no run counts";
  if (choice.pull_request != 0) {
    absl::StrAppend(&message, " for pull request ", choice.pull_request);
  }
  if (!choice.commit.empty()) {
    absl::StrAppend(&message, " at ", model::Quote(choice.commit));
  }
  if (!choice.branch.empty()) {
    absl::StrAppend(&message, " on the branch ", model::Quote(choice.branch));
  }
  if (!choice.environment.empty()) {
    absl::StrAppend(&message, " in the environment ",
                    model::Quote(choice.environment));
  }
  return absl::InvalidArgumentError(message);
}

void NoteMissingShards(Chosen& chosen) {
  struct Split {
    int count = 0;
    std::set<int> reported;
  };
  std::map<std::vector<std::string>, Split> splits;
  for (const v1::Run& run : chosen.runs) {
    Split& split = splits[{run.environment(), run.job(), run.commit()}];
    split.count = std::max(split.count, run.shard_count());
    if (run.shard() > 0) split.reported.insert(run.shard());
  }
  for (const auto& [key, split] : splits) {
    if (std::ssize(split.reported) >= split.count) continue;
    chosen.notes.push_back(absl::StrCat(
        "Only ", split.reported.size(), " of ", split.count,
        " shards have reported", key[0].empty() ? "" : " on ", key[0], "."));
  }
}

// Collects runs, and counts those that it passes over.
class RunPicker {
 public:
  RunPicker(Source& source, Choice choice)
      : source_(source), choice_(std::move(choice)) {}

  absl::Status AddOneCommit() {
    if (choice_.commit.empty() && choice_.pull_request == 0) {
      ASSIGN_OR_RETURN(const std::string tip, FindTip());
      if (!tip.empty()) return AddCommit(tip, choice_.environment);
    }
    ASSIGN_OR_RETURN(model::Runs listed, source_.ListRuns(choice_));
    KeepLastMeasuredCommit(listed);
    Add(std::move(listed));
    return absl::OkStatus();
  }

  absl::Status AddBranchTips() {
    ASSIGN_OR_RETURN(const Source::Branches branches, source_.ListBranches());
    for (const auto& entry : branches.tips) {
      const std::string& name = entry.first;
      if (!choice_.branch.empty() && name != branches.default_branch &&
          !BranchFits(name)) {
        continue;
      }
      ASSIGN_OR_RETURN(model::Runs listed, RunsAtTip(name, entry.second));
      for (v1::Run& run : listed) {
        if (run.branch().empty()) run.set_branch(branches.default_branch);
        run.set_default_branch(branches.default_branch);
      }
      model::KeepIf(listed,
                    [&](const v1::Run& run) { return run.branch() == name; });
      Add(std::move(listed));
    }
    return absl::OkStatus();
  }

  absl::Status AddEnvironmentTips() {
    ASSIGN_OR_RETURN(const std::string tip, FindTip());
    if (tip.empty()) return AddOneCommit();
    ASSIGN_OR_RETURN(const Source::Tips tips,
                     source_.ListEnvironments(choice_));
    for (const auto& [environment, commit] : tips) {
      RETURN_IF_ERROR(AddCommit(commit, environment));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Chosen> Finish() && {
    if (chosen_.runs.empty()) return NoRuns(choice_);
    for (v1::Run& run : chosen_.runs) RETURN_IF_ERROR(source_.Complete(run));
    if (excluded_ > 0) {
      chosen_.notes.push_back(
          absl::StrCat("Excluded runs are left out: ", excluded_, "."));
    }
    if (dirty_ > 0) {
      chosen_.notes.push_back(absl::StrCat(
          "Runs of a tree with uncommitted changes are left out: ", dirty_,
          ". --dirty adds them."));
    }
    NoteMissingShards(chosen_);
    return std::move(chosen_);
  }

 private:
  bool BranchFits(const std::string& name) const {
    return std::ranges::any_of(
        std::vector<std::string>(absl::StrSplit(choice_.branch, ',')),
        [&](const std::string& one) { return policy::Matches(one, name); });
  }

  // Those of the branch's newest commit that the chosen environment measured.
  absl::StatusOr<model::Runs> RunsAtTip(const std::string& branch,
                                        const std::string& tip) {
    const std::string& environment = choice_.environment;
    ASSIGN_OR_RETURN(
        model::Runs listed,
        source_.ListRuns({.commit = tip, .environment = environment}));
    if (std::ranges::any_of(listed, model::EntersHistory)) return listed;
    ASSIGN_OR_RETURN(const Source::Tips tips,
                     source_.ListEnvironments(
                         {.branch = branch, .environment = environment}));
    if (tips.empty()) return model::Runs();
    return source_.ListRuns(
        {.commit = tips.begin()->second, .environment = environment});
  }

  // Also settles which branch is meant. Empty where no run enters any history.
  absl::StatusOr<std::string> FindTip() {
    ASSIGN_OR_RETURN(const Source::Branches branches, source_.ListBranches());
    if (branches.tips.empty() && choice_.branch.empty()) return "";
    std::string name = choice_.branch;
    if (name.empty()) {
      name = branches.tips.size() == 1 ? branches.tips.begin()->first
                                       : branches.default_branch;
    }
    choice_.branch = name;
    const auto tip = branches.tips.find(name);
    if (tip == branches.tips.end()) {
      std::set<std::string> names;
      for (const auto& other : branches.tips) names.insert(other.first);
      return absl::InvalidArgumentError(absl::StrCat(
          name.empty() ? "the default branch"
                       : "the branch " + model::Quote(name),
          " has no runs", names.empty() ? "" : "\nChoose one with --branch: ",
          ListNames(names)));
    }
    if (choice_.environment.empty()) return tip->second;
    ASSIGN_OR_RETURN(const model::Runs listed, RunsAtTip(name, tip->second));
    if (listed.empty()) return NoRuns(choice_);
    return listed.begin()->commit();
  }

  absl::Status AddCommit(const std::string& commit,
                         const std::string& environment) {
    ASSIGN_OR_RETURN(
        model::Runs listed,
        source_.ListRuns({.commit = commit, .environment = environment}));
    Add(std::move(listed));
    return absl::OkStatus();
  }

  static void KeepLastMeasuredCommit(model::Runs& runs) {
    if (runs.empty()) return;
    const std::string commit =
        std::ranges::max_element(runs, {}, [](const v1::Run& run) {
          return std::pair(!run.has_exclusion(),
                           model::FromProto(run.start_time()));
        })->commit();
    model::KeepIf(runs,
                  [&](const v1::Run& run) { return run.commit() == commit; });
  }

  // `listed` are of one commit. Runs of pull requests and of dirty trees count
  // where there are no better ones.
  void Add(model::Runs listed) {
    const bool has_history = std::ranges::any_of(listed, model::EntersHistory);
    const bool has_clean = std::ranges::any_of(listed, [](const v1::Run& run) {
      return !run.dirty() && !run.has_exclusion();
    });
    for (v1::Run& run : listed) {
      if (run.has_exclusion()) {
        ++excluded_;
      } else if (run.dirty() && has_clean && !choice_.dirty) {
        ++dirty_;
      } else if (!run.has_pull_request() || !has_history) {
        *chosen_.runs.Add() = std::move(run);
      }
    }
  }

  Source& source_;
  Choice choice_;
  Chosen chosen_;
  int excluded_ = 0;
  int dirty_ = 0;
};

// Whether a series was measured at two commits, or at one with and without
// uncommitted changes, within one column.
bool FormsHistory(const model::Runs& runs, const std::string& key) {
  const Axis axis(key, runs);
  absl::flat_hash_map<std::vector<std::string>, const v1::Run*> seen;
  for (const v1::Run& run : runs) {
    for (const v1::Measurement& measurement : run.measurements()) {
      const v1::Run* first =
          seen.try_emplace({run.environment(), model::SeriesKey(measurement),
                            axis.ColumnOf(run)},
                           &run)
              .first->second;
      if (first->commit() != run.commit() || first->dirty() != run.dirty()) {
        return true;
      }
    }
  }
  return false;
}

// A server stores a run once, however many files hold it.
void DropRepeatedRuns(model::Runs& runs) {
  std::set<std::string> seen;
  model::KeepIf(runs, [&seen](const v1::Run& run) {
    return run.request_id().empty() || seen.insert(run.request_id()).second;
  });
}

}  // namespace

absl::StatusOr<Chosen> ChooseRuns(Source& source, const Choice& choice,
                                  const std::string& key) {
  const bool pinned = !choice.commit.empty() || choice.pull_request != 0;
  if (pinned && key == kByBranch) {
    return absl::InvalidArgumentError(
        "branches are compared at their newest commits, so leave out --commit "
        "and --pr");
  }
  RunPicker picker(source, choice);
  RETURN_IF_ERROR(key == kByBranch ? picker.AddBranchTips()
                  : key == kByEnvironment && !pinned
                      ? picker.AddEnvironmentTips()
                      : picker.AddOneCommit());
  return std::move(picker).Finish();
}

absl::StatusOr<Chosen> ChooseLocalRuns(const model::Runs& runs,
                                       const Choice& choice,
                                       const std::string& key) {
  const bool has_commits = std::ranges::any_of(
      runs, [](const v1::Run& run) { return !run.commit().empty(); });
  if (!choice.branch.empty() || !choice.commit.empty() ||
      choice.pull_request != 0 ||
      (has_commits && (key == kByBranch || FormsHistory(runs, key)))) {
    LocalSource source(runs);
    ASSIGN_OR_RETURN(Chosen chosen, ChooseRuns(source, choice, key));
    if (std::ranges::count(runs, "", &v1::Run::commit) > 0) {
      chosen.notes.emplace_back("Results that name no commit are left out.");
    }
    DropRepeatedRuns(chosen.runs);
    return chosen;
  }
  Chosen chosen;
  for (const v1::Run& run : runs) {
    if (!run.has_exclusion() && (choice.environment.empty() ||
                                 choice.environment == run.environment())) {
      *chosen.runs.Add() = run;
    }
  }
  if (chosen.runs.empty()) return NoRuns(choice);
  DropRepeatedRuns(chosen.runs);
  NoteMissingShards(chosen);
  return chosen;
}

absl::StatusOr<Chosen> ChooseEarlierRuns(Source& source, const Choice& choice) {
  ASSIGN_OR_RETURN(const model::Runs own, source.ListRuns(choice));
  if (!std::ranges::all_of(own, &v1::Run::has_exclusion)) {
    return ChooseRuns(source, choice);
  }
  ASSIGN_OR_RETURN(const Source::Tips tips, source.ListEnvironments(choice));
  const auto ancestor = tips.find(choice.environment);
  if (ancestor == tips.end()) return NoRuns(choice);
  Choice earlier = choice;
  earlier.commit = ancestor->second;
  ASSIGN_OR_RETURN(Chosen chosen, ChooseRuns(source, earlier));
  chosen.notes.push_back(
      absl::StrCat(choice.commit,
                   " was not measured, so its nearest measured ancestor "
                   "stands for it."));
  return chosen;
}

}  // namespace benchwatch::survey
