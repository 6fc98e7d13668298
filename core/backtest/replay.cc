#include "core/backtest/replay.h"

#include <algorithm>
#include <initializer_list>
#include <random>
#include <set>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "core/analysis/compare/compare.h"
#include "core/backtest/figures.h"
#include "core/backtest/levels.h"
#include "core/backtest/method.h"
#include "core/backtest/planting.h"
#include "core/model/status_macros.h"
#include "core/query/base.h"
#include "core/query/comparison_loader.h"

namespace benchwatch::backtest {
namespace {

using Target = PlantedHead::Target;
using Inputs = std::vector<analysis::ComparisonInput>;

// For each target, the index of the smallest of Method::sizes that is caught,
// or the number of sizes. One report serves a step of all their bisections.
std::vector<int> BisectSizes(PlantedHead& head,
                             absl::Span<const Target* const> targets) {
  std::vector<int> lows(targets.size());
  for (int step = (kMethod.sizes.size() + 1) / 2; step > 0; step /= 2) {
    std::vector<PlantedHead::Slowdown> slowdowns;
    slowdowns.reserve(targets.size());
    for (size_t i = 0; i < targets.size(); ++i) {
      slowdowns.push_back({targets[i], kMethod.sizes[lows[i] + step - 1]});
    }
    for (size_t i = 0; const v1::Row& row : head.Judge(slowdowns)) {
      lows[i++] += row.verdict() == v1::VERDICT_REGRESSION ? 0 : step;
    }
  }
  return lows;
}

class CommitReplay {
 public:
  CommitReplay(query::RunStore& store,
               std::shared_ptr<const query::BranchHistory> branch,
               const PlannedCommit& commit, absl::Span<const double> thresholds)
      : store_(store),
        index_(store.index()),
        branch_(std::move(branch)),
        commit_(commit),
        thresholds_(thresholds),
        loader_(store) {}

  absl::StatusOr<CommitOutcome> Run() && {
    const auto& [timeline, at] = commit_.places.front();
    outcome_.commit.set_commit(timeline->commits[at]);
    ASSIGN_OR_RETURN(unchanged_, FindUnchangedSeries(store_, commit_));
    for (const int runs : {1, kMethod.most_runs}) {
      ASSIGN_OR_RETURN(Inputs inputs, LoadHeadOf(runs));
      PlantedHead head(std::move(inputs), index_.policy());
      if (runs == 1) {
        outcome_.benchmarks = DescribeBenchmarks(head);
        ChooseVictim(head);
      }
      if (outcome_.commit.unchanged()) CountOutcomes(head, runs);
      FindSmallestCaught(head, runs);
    }
    RETURN_IF_ERROR(CountSecondRun());
    return std::move(outcome_);
  }

 private:
  // What was known before the commit.
  query::Base BaseAt(const TimelinePlace& place) const {
    return {.lineage = {branch_, commit_.position + 1},
            .branch = branch_->name,
            .past = model::Slice(*place.timeline,
                                 std::max(0, place.commit - kMethod.most_past),
                                 place.commit)};
  }

  absl::StatusOr<Inputs> LoadHeadOf(int runs) {
    Inputs inputs;
    for (const TimelinePlace& place : commit_.places) {
      const query::Base base = BaseAt(place);
      ASSIGN_OR_RETURN(
          inputs.emplace_back(),
          loader_.Load(MakeHead(index_.runs(), place, runs), {}, &base));
    }
    return inputs;
  }

  // Decides whether the commit is unchanged, and if so, which of its unchanged
  // benchmarks is slowed for the overall figures.
  void ChooseVictim(const PlantedHead& head) {
    std::vector<const Target*> kept;
    for (const Target& target : head.targets()) {
      if (unchanged_.contains(target.key)) kept.push_back(&target);
    }
    if (2 * kept.size() <= head.targets().size()) return;
    outcome_.commit.set_unchanged(true);
    victim_ = kept[std::mt19937(commit_.number)() % kept.size()]->key;
  }

  void CountOutcomes(PlantedHead& head, int runs) {
    v1::BacktestFigures& figures = outcome_.figures;
    std::vector<v1::BacktestOutcomes*> rules = {
        runs == 1 ? figures.mutable_one_run() : figures.mutable_three_runs()};
    for (const double threshold : thresholds_) {
      rules.emplace_back(figures.add_fixed_thresholds())
          ->set_threshold(threshold);
    }
    const double size =
        kMethod.slowdowns[commit_.number % kMethod.slowdowns.size()];
    const auto victim =
        std::ranges::find(head.targets(), victim_, &Target::key);
    const std::vector<v1::Row> slowed = victim == head.targets().end()
                                            ? std::vector<v1::Row>()
                                            : head.Judge({{&*victim, size}});
    for (v1::BacktestOutcomes* rule : rules) {
      rule->set_run_count(runs);
      const v1::Verdict verdict =
          CountCleanReport(head.clean(), &unchanged_, *rule);
      for (const v1::Row& row : slowed) CountPlantedRow(row, size, *rule);
      if (rule->has_threshold()) continue;
      if (runs == 1) {
        outcome_.commit.set_one_run(verdict);
      } else {
        outcome_.commit.set_three_runs(verdict);
      }
    }
  }

  // Tries the groups of benchmarks whose rounds fall to this commit.
  void FindSmallestCaught(PlantedHead& head, int runs) {
    std::vector<BenchmarkAtCommit>& benchmarks = outcome_.benchmarks;
    if (benchmarks.empty()) return;
    const size_t groups = std::min<size_t>(kMethod.groups, benchmarks.size());
    std::set<size_t> chosen;
    for (const int round : commit_.rounds) chosen.insert(round % groups);
    for (const size_t group : chosen) {
      std::vector<const Target*> targets;
      std::vector<BenchmarkAtCommit*> members;
      for (size_t i = group; i < benchmarks.size(); i += groups) {
        const auto target = std::ranges::lower_bound(
            head.targets(), benchmarks[i].key, {}, &Target::key);
        if (target == head.targets().end() || target->key != benchmarks[i].key)
          continue;
        targets.push_back(&*target);
        members.push_back(&benchmarks[i]);
      }
      for (size_t i = 0; const int size : BisectSizes(head, targets)) {
        BenchmarkAtCommit& member = *members[i++];
        (runs == 1 ? member.caught_by_one : member.caught_by_three) = size;
      }
    }
  }

  // Where the commit was measured twice, its code is certainly unchanged.
  absl::Status CountSecondRun() {
    Inputs inputs;
    for (const TimelinePlace& place : commit_.places) {
      const std::vector<Attempt> attempts = AttemptsAt(index_.runs(), place);
      if (attempts.size() < 2) continue;
      query::Base base = BaseAt(place);
      model::Append(AsTimeline(place, attempts[0]), base.past);
      ASSIGN_OR_RETURN(inputs.emplace_back(),
                       loader_.Load(AsTimeline(place, attempts[1]), {}, &base));
    }
    if (inputs.empty()) return absl::OkStatus();
    v1::BacktestOutcomes& outcomes = *outcome_.figures.mutable_same_commit();
    outcomes.set_run_count(1);
    CountCleanReport(analysis::Compare(inputs, {.policy = index_.policy()}),
                     nullptr, outcomes);
    return absl::OkStatus();
  }

  query::RunStore& store_;
  const query::Index& index_;
  const std::shared_ptr<const query::BranchHistory> branch_;
  const PlannedCommit& commit_;
  const absl::Span<const double> thresholds_;
  query::ComparisonLoader loader_;
  absl::flat_hash_set<std::string> unchanged_;
  std::string victim_;
  CommitOutcome outcome_;
};

}  // namespace

absl::StatusOr<CommitOutcome> ReplayCommit(
    query::RunStore& store,
    const std::shared_ptr<const query::BranchHistory>& branch,
    const PlannedCommit& commit, absl::Span<const double> thresholds) {
  return CommitReplay(store, branch, commit, thresholds).Run();
}

}  // namespace benchwatch::backtest
