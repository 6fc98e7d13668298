#include "clients/trials/bisection.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "clients/trials/bisect_target.h"
#include "core/analysis/compare/paired.h"
#include "core/model/keep_if.h"
#include "core/model/metrics.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/policy/rules.h"
#include "core/profile/attribution.h"
#include "core/report/numbers.h"

namespace benchwatch::trials {
namespace {

bool IsRedRow(const v1::Row& row) {
  return row.verdict() == v1::VERDICT_REGRESSION ||
         row.verdict() == v1::VERDICT_FAILED;
}

bool IntervalsAreApart(const v1::Row& a, const v1::Row& b) {
  return a.has_interval() && b.has_interval() &&
         (a.interval().high() < b.interval().low() ||
          b.interval().high() < a.interval().low());
}

// Sets how much of the losses in `ends` a confirmed culprit explains. Changes
// multiply, so shares are of logarithms.
void WeighCulprit(const v1::Comparison& ends, v1::Culprit& culprit) {
  std::map<std::string, const v1::Row*> overall;
  for (const v1::Row& row : ends.rows()) overall[model::SeriesKey(row)] = &row;
  culprit.set_explained_share(1);
  for (const v1::Row& row : culprit.comparison().rows()) {
    if (row.verdict() != v1::VERDICT_REGRESSION) continue;
    const v1::Row& whole = *overall.at(model::SeriesKey(row));
    if (whole.change() == 0) continue;
    const double share = std::log1p(row.change()) / std::log1p(whole.change());
    if (!(share > 0)) continue;
    culprit.set_explained_share(std::min(culprit.explained_share(), share));
    if (share < kMostOfLoss && IntervalsAreApart(row, whole)) {
      culprit.set_partial(true);
    }
  }
}

bool IsWholeAnswer(const v1::Culprit& culprit) {
  return culprit.candidates_size() == 1 && culprit.confirmed() &&
         !culprit.partial();
}

analysis::OpenBenchmarks FindOpenTargets(
    const std::vector<BisectTarget*>& targets, const v1::Run& run) {
  analysis::OpenBenchmarks open;
  for (const BisectTarget* target : targets) {
    if (!target->Classify(run).settled) {
      open.all.insert(target->at_ends().benchmark());
    }
  }
  return open;
}

class Bisector {
 public:
  Bisector(const BisectionTask& task, const Repository& repository,
           AbRunner& runner)
      : task_(task),
        repository_(repository),
        runner_(runner),
        last_(static_cast<int>(task.commits.size()) - 1),
        options_(task.options) {
    // Runs are renamed as they come, so that rows and measurements agree.
    options_.policy.clear_renames();
  }

  absl::StatusOr<v1::Bisection> Run() && {
    answer_.set_commit_count(last_);
    RETURN_IF_ERROR(CompareEnds());
    for (const BisectTarget& target : targets_) {
      while (const std::optional<int> commit = target.NextCommit()) {
        RETURN_IF_ERROR(TakeStep(*commit));
      }
    }
    std::map<std::pair<int, int>, std::vector<const v1::Row*>> by_range;
    for (const BisectTarget& target : targets_) {
      by_range[{target.good(), target.bad()}].push_back(&target.at_ends());
    }
    for (const auto& [range, rows] : by_range) {
      RETURN_IF_ERROR(Confirm(range.first, range.second, rows));
    }
    answer_.set_solved(!answer_.culprits().empty() &&
                       std::ranges::all_of(answer_.culprits(), IsWholeAnswer));
    return std::move(answer_);
  }

 private:
  // False if it does not build.
  absl::StatusOr<bool> Build(int commit) {
    const std::string& hash = task_.commits[commit];
    ASSIGN_OR_RETURN(built_[commit],
                     runner_.Build(repository_, hash, /*uncommitted=*/false,
                                   {report::ShortRevision(hash), task_.plan}));
    return !built_[commit].failure;
  }

  absl::Status Prepare(int base, int head, v1::Run& run) const {
    run.set_paired_base(task_.commits[base]);
    run.set_commit(task_.commits[head]);
    for (v1::Measurement& measurement : *run.mutable_measurements()) {
      v1::Series series;
      model::CopySeriesIdentity(measurement, &series);
      if (policy::ApplyRenames(task_.options.policy, &series)) {
        model::CopySeriesIdentity(series, &measurement);
      }
    }
    return task_.select(run);
  }

  // Returns the run, and shows it to `judge`, as Prepare leaves it.
  absl::StatusOr<v1::Run> Measure(
      int base, int head,
      absl::FunctionRef<analysis::OpenBenchmarks(v1::Run&)> judge) {
    ASSIGN_OR_RETURN(v1::Run run, runner_.RunInterleaved(
                                      task_.name, built_[base].side,
                                      built_[head].side, [&](v1::Run so_far) {
                                        return Prepare(base, head, so_far).ok()
                                                   ? judge(so_far)
                                                   : analysis::OpenBenchmarks();
                                      }));
    RETURN_IF_ERROR(Prepare(base, head, run));
    return run;
  }

  absl::Status CompareEnds() {
    for (const auto& [commit, end] :
         {std::pair(0, "good"), std::pair(last_, "bad")}) {
      ASSIGN_OR_RETURN(const bool builds, Build(commit));
      if (builds) continue;
      return absl::InvalidArgumentError(
          absl::StrCat("the ", end, " end, ", built_[commit].side.label,
                       ", does not build\nBoth ends must build. Check --build, "
                       "or choose another commit for this end."));
    }
    ASSIGN_OR_RETURN(const v1::Run run, Measure(0, last_, [&](v1::Run& so_far) {
                       return analysis::ComparePaired({&so_far}, options_).open;
                     }));
    *answer_.mutable_ends() =
        analysis::ComparePaired({&run}, options_).comparison;
    std::vector<const v1::Row*> red;
    for (const v1::Row& row : answer_.ends().rows()) {
      if (IsRedRow(row)) red.push_back(&row);
    }
    model::KeepMainMetrics(red);
    const int followed = static_cast<int>(red.size());
    for (const v1::Row* row : red) {
      targets_.emplace_back(*row, last_,
                            analysis::kPairedFalseAlarms / followed);
    }
    if (followed > 0) task_.on_ends(followed);
    return absl::OkStatus();
  }

  // Measures the commit, and narrows every target whose range holds it.
  absl::Status TakeStep(int commit) {
    std::vector<BisectTarget*> asking;
    for (BisectTarget& target : targets_) {
      if (target.Surrounds(commit)) asking.push_back(&target);
    }
    ASSIGN_OR_RETURN(const bool builds, Build(commit));
    v1::Run run;
    if (builds) {
      ASSIGN_OR_RETURN(run, Measure(0, commit, [&](v1::Run& so_far) {
                         return FindOpenTargets(asking, so_far);
                       }));
    }
    v1::BisectionStep& step = *answer_.add_steps();
    step.set_commit(task_.commits[commit]);
    if (!run.measurements().empty()) {
      step.set_pair_count(run.measurements(0).trials_size());
    }
    for (BisectTarget* target : asking) {
      const BisectTarget::Outcome outcome =
          builds ? target->Classify(run).outcome
                 : v1::BisectionStep::OUTCOME_UNBUILDABLE;
      target->Narrow(commit, outcome);
      step.set_outcome(target == asking.front() || outcome == step.outcome()
                           ? outcome
                           : v1::BisectionStep::OUTCOME_MIXED);
    }
    DropSpareWorktrees();
    task_.on_step(step, CountCandidates());
    return absl::OkStatus();
  }

  void DropSpareWorktrees() {
    std::set<int> needed = {0};
    for (const BisectTarget& target : targets_) {
      needed.insert({target.good(), target.bad()});
    }
    std::erase_if(built_, [&](const auto& entry) {
      return !needed.contains(entry.first);
    });
  }

  int CountCandidates() const {
    std::vector<bool> possible(last_ + 1);
    for (const BisectTarget& target : targets_) {
      std::fill(possible.begin() + target.good() + 1,
                possible.begin() + target.bad() + 1, true);
    }
    return static_cast<int>(std::ranges::count(possible, true));
  }

  // Measures `bad` directly against `good`. One wrong step sends a binary
  // search to the wrong commit, and only this check reveals that.
  absl::Status Confirm(int good, int bad,
                       const std::vector<const v1::Row*>& rows) {
    v1::Culprit& culprit = *answer_.add_culprits();
    culprit.set_last_good_commit(task_.commits[good]);
    for (int commit = good + 1; commit <= bad; ++commit) {
      *culprit.add_candidates() = repository_.Describe(task_.commits[commit]);
    }
    analysis::CompareOptions options = options_;
    std::set<std::string> keys;
    for (const v1::Row* row : rows) {
      keys.insert(model::SeriesKey(*row));
      if (row->verdict() != v1::VERDICT_REGRESSION || !row->has_change())
        continue;
      options.LowerThresholdsTo(std::abs(row->change()) / 2);
    }
    const auto judge = [&](v1::Run& run) {
      model::KeepIf(*run.mutable_measurements(),
                    [&](const v1::Measurement& measurement) {
                      return keys.contains(model::SeriesKey(measurement));
                    });
      return analysis::ComparePaired({&run}, options);
    };
    ASSIGN_OR_RETURN(v1::Run run, Measure(good, bad, [&](v1::Run& so_far) {
                       // Each of them must be confirmed, not just one.
                       analysis::OpenBenchmarks open = judge(so_far).open;
                       open.urgent = open.all;
                       return open;
                     }));
    *culprit.mutable_comparison() = judge(run).comparison;
    RETURN_IF_ERROR(runner_.AddProfiles(task_.name, built_[good].side,
                                        built_[bad].side, culprit.comparison(),
                                        run));
    profile::AttributePaired(run, *culprit.mutable_comparison());
    culprit.set_confirmed(std::ranges::count_if(culprit.comparison().rows(),
                                                IsRedRow) == std::ssize(rows));
    if (culprit.confirmed()) WeighCulprit(answer_.ends(), culprit);
    return absl::OkStatus();
  }

  const BisectionTask& task_;
  const Repository& repository_;
  AbRunner& runner_;
  const int last_;
  analysis::CompareOptions options_;
  std::map<int, BuiltCommit> built_;
  std::vector<BisectTarget> targets_;
  v1::Bisection answer_;
};

}  // namespace

absl::StatusOr<v1::Bisection> Bisect(const BisectionTask& task,
                                     const Repository& repository,
                                     AbRunner& runner) {
  return Bisector(task, repository, runner).Run();
}

}  // namespace benchwatch::trials
