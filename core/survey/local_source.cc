#include "core/survey/local_source.h"

#include "core/analysis/detect.h"
#include "core/model/status_macros.h"

namespace benchwatch::survey {
namespace {

// As a server names it.
std::string LocalDefaultBranch(const model::Runs& runs) {
  const std::string named = analysis::DefaultBranchOf(runs);
  return named.empty() ? "main" : named;
}

}  // namespace

LocalSource::LocalSource(const model::Runs& runs)
    : runs_(runs),
      default_branch_(LocalDefaultBranch(runs)),
      graph_(default_branch_) {
  for (const v1::Run& run : runs) {
    if (!run.commit().empty()) graph_.AddRun(run);
  }
}

absl::StatusOr<Source::Branches> LocalSource::ListBranches() {
  Branches branches{.default_branch = default_branch_};
  for (const v1::Run& run : runs_) {
    if (run.commit().empty() || !model::EntersHistory(run)) continue;
    const std::string& name =
        run.branch().empty() ? default_branch_ : run.branch();
    if (const auto [tip, added] = branches.tips.try_emplace(name); added) {
      tip->second = graph_.BranchLine(name).commits().back().revision();
    }
  }
  return branches;
}

absl::StatusOr<Source::Tips> LocalSource::ListEnvironments(
    const Choice& choice) {
  std::string last;
  if (!choice.commit.empty()) {
    ASSIGN_OR_RETURN(last, graph_.Resolve(choice.commit));
  }
  const model::Line line = last.empty() ? graph_.BranchLine(choice.branch)
                                        : graph_.LineTo(last, choice.branch);
  Tips tips;
  for (const model::Timeline& timeline : model::MakeTimelines(line, runs_)) {
    if (choice.environment.empty() ||
        choice.environment == timeline.environment) {
      tips[timeline.environment] = timeline.commits.back();
    }
  }
  return tips;
}

absl::StatusOr<model::Runs> LocalSource::ListRuns(const Choice& choice) {
  std::string commit;
  if (!choice.commit.empty()) {
    ASSIGN_OR_RETURN(commit, graph_.Resolve(choice.commit));
  }
  model::Runs listed;
  for (const v1::Run& run : runs_) {
    if ((commit.empty() || run.commit() == commit) &&
        (choice.pull_request == 0 ||
         run.pull_request().number() == choice.pull_request) &&
        (choice.environment.empty() ||
         run.environment() == choice.environment)) {
      *listed.Add() = run;
    }
  }
  return listed;
}

}  // namespace benchwatch::survey
