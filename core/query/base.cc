#include "core/query/base.h"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "absl/time/time.h"
#include "core/model/status_macros.h"
#include "core/model/times.h"
#include "core/query/nights.h"

namespace benchwatch::query {
namespace {

model::Timeline MeasuredIn(const Index& index, const Lineage& lineage,
                           const std::string& environment) {
  std::vector<model::Timeline> found = lineage.Measured(index, environment);
  return found.empty() ? model::Timeline{environment}
                       : std::move(found.front());
}

// Moves the commits of `whole` that follow the base's to `own_commits`.
void SetOwnCommits(const Lineage& whole, Base& base) {
  for (int at = whole.size() - 1;
       at >= 0 && !base.lineage.Find(whole.at(at).revision()); --at) {
    base.own_commits.push_back(whole.at(at));
  }
  std::ranges::reverse(base.own_commits);
}

class BaseFinder {
 public:
  // `upper` are the pull requests that are stacked on this head.
  BaseFinder(RunStore& store, const model::Timeline& head,
             AncestryWalker walker, std::set<int> upper)
      : store_(store),
        index_(store.index()),
        head_(head),
        entry_(index_.runs()[head.runs.back().row]),
        run_(*entry_.run),
        commit_(entry_.commit),
        walker_(std::move(walker)),
        stack_(std::move(upper)) {
    stack_.insert(run_.pull_request().number());
  }

  static absl::StatusOr<BaseFinder> Create(RunStore& store,
                                           const model::Timeline& head,
                                           std::set<int> upper = {}) {
    ASSIGN_OR_RETURN(AncestryWalker walker,
                     AncestryWalker::For(store, head.runs.back().row));
    return BaseFinder(store, head, std::move(walker), std::move(upper));
  }

  absl::StatusOr<Base> Named(const std::string& base_revision) const {
    ASSIGN_OR_RETURN(const std::string revision, index_.Resolve(base_revision));
    const std::string& branch = run_.has_pull_request()
                                    ? run_.pull_request().target_branch()
                                    : run_.branch();
    Base base = At(walker_.Trace(revision, {branch}), branch);
    base.named = true;
    SetOwnCommits(walker_.Trace(commit_, {branch}), base);
    return base;
  }

  absl::StatusOr<Base> Own() const {
    if (run_.has_pull_request()) return OfPullRequest();
    if (run_.dirty()) {
      return At(walker_.Trace(commit_, {run_.branch()}), run_.branch());
    }
    if (!index_.Tracks(run_.branch())) {
      Base fork = Fork();
      // An environment that only this branch uses has no other past.
      if (!fork.past.runs.empty()) return fork;
    }
    const Lineage whole = walker_.Trace(commit_, {run_.branch()});
    Base base = Below(whole, whole, run_.branch());
    if (index_.Tracks(run_.branch())) AddEarlierNights(whole, base);
    return base;
  }

 private:
  Base At(Lineage lineage, absl::string_view branch) const {
    model::Timeline past = MeasuredIn(index_, lineage, head_.environment);
    return {.lineage = std::move(lineage),
            .branch = index_.BranchOrDefault(branch),
            .past = std::move(past)};
  }

  // `lineage`, a part of the head's `whole` one, without the head itself.
  Base Below(const Lineage& whole, Lineage lineage,
             absl::string_view branch) const {
    lineage.EndBefore(commit_);
    Base base = At(std::move(lineage), branch);
    SetOwnCommits(whole, base);
    return base;
  }

  // Where a shallow clone leaves a gap, the fork that the branch's earlier runs
  // found stands in, and else the tracked branch as it was at the time.
  Base Fork() const {
    const Lineage whole = walker_.Trace(commit_, index_.TrackedBranches());
    Lineage fork = walker_.MergeBase(whole);
    const bool guessed = fork.has_gap;
    if (guessed) {
      const Lineage own = walker_.Trace(commit_, {run_.branch()});
      for (int at = own.size() - 1; at >= 0; --at) {
        if (const auto joint =
                fork.branch->first_parents.Find(own.at(at).revision())) {
          fork.count = *joint + 1;
          break;
        }
      }
    }
    Base base = Below(whole, fork, fork.branch->name);
    if (guessed && whole.above.front().revision() != commit_) {
      base.lineage.above = {whole.above.front()};
    }
    return base;
  }

  void AddEarlierNights(const Lineage& whole, Base& base) const {
    if (!entry_.enters_history) return;
    model::Timeline nights =
        index_.MakeRepeats(index_.RowsWhere([&](const RunEntry& entry) {
          return entry.commit == commit_ && entry.enters_history &&
                 entry.run->environment() == head_.environment;
        }));
    SplitNights(nights);
    const absl::Time dusk =
        model::FromProto(head_.runs.front().run->start_time());
    const auto recent =
        std::ranges::find_if(nights.runs, [&](const auto& entry) {
          return dusk - model::FromProto(entry.run->start_time()) <=
                 kNightApart;
        });
    if (recent->commit == 0) return;
    model::Append(model::Slice(nights, 0, recent->commit), base.past);
    base.lineage = whole;
    base.own_commits.clear();
  }

  absl::StatusOr<Base> OfPullRequest() const {
    const std::string& target = run_.pull_request().target_branch();
    const std::string& named = run_.pull_request().base_commit();
    Lineage lineage = walker_.Trace(
        named.empty() ? commit_ : index_.Resolve(named).value_or(named),
        {target});
    const Lineage whole = lineage;
    Base base = named.empty() ? Below(whole, walker_.MergeBase(whole), target)
                              : At(std::move(lineage), target);
    base.named = !named.empty();
    if (index_.Tracks(target)) return base;
    const model::Timeline layer = FindLayerBelow(whole, base.past);
    if (layer.runs.empty()) return base;
    ASSIGN_OR_RETURN(const BaseFinder below, Create(store_, layer, stack_));
    ASSIGN_OR_RETURN(Base lower, below.Own());
    base.past = std::move(lower.past);
    model::Append(layer, base.past);
    if (named.empty()) {
      base.lineage = walker_.Trace(layer.commits.front(), {target});
      base.own_commits.clear();
    }
    return base;
  }

  // The runs of another pull request whose head is the newest measured commit
  // of `lineage`, under that commit's name. Where a shallow clone does not
  // reach one, those of the newest head that the target branch has.
  model::Timeline FindLayerBelow(const Lineage& lineage,
                                 const model::Timeline& past) const {
    const int newest_pushed =
        past.commits.empty() ? -1
                             : lineage.Find(past.commits.back()).value_or(-1);
    const std::string& target = run_.pull_request().target_branch();
    const bool guess = lineage.has_gap && !index_.graph().HasBranch(target);
    std::optional<std::tuple<int, absl::Time, int>> best;
    for (const int row : index_.RowsWhere([&](const RunEntry& entry) {
           return entry.run->has_pull_request() && IsCandidate(entry);
         })) {
      const RunEntry& entry = index_.runs()[row];
      const int position = lineage.Find(entry.head_commit()).value_or(-1);
      if (position <= newest_pushed &&
          !(guess && entry.run->branch() == target)) {
        continue;
      }
      const std::tuple rank(position, model::FromProto(entry.run->start_time()),
                            row);
      best = std::max(best.value_or(rank), rank);
    }
    if (!best) return {};
    const RunEntry& newest = index_.runs()[std::get<2>(*best)];
    model::Timeline layer =
        index_.MakeRepeats(index_.RowsWhere([&](const RunEntry& entry) {
          return entry.commit == newest.commit && IsCandidate(entry) &&
                 entry.run->pull_request().number() ==
                     newest.run->pull_request().number();
        }));
    layer.commits = {std::string(newest.head_commit())};
    return layer;
  }

  bool IsCandidate(const RunEntry& entry) const {
    return entry.run->environment() == head_.environment &&
           !entry.run->has_exclusion() &&
           !stack_.contains(entry.run->pull_request().number());
  }

  RunStore& store_;
  const Index& index_;
  const model::Timeline& head_;
  // The head's newest run.
  const RunEntry& entry_;
  const v1::Run& run_;
  const std::string commit_;
  const AncestryWalker walker_;
  std::set<int> stack_;
};

}  // namespace

int Base::DistanceTo(absl::string_view revision) const {
  const std::optional<int> position = lineage.Find(revision);
  if (!position) return 0;
  for (int at = *position + 1; at < lineage.size(); ++at) {
    const v1::Commit& commit = lineage.at(at);
    if (commit.parents().empty() ||
        commit.parents(0) != lineage.at(at - 1).revision())
      return 0;
  }
  return lineage.size() - 1 - *position;
}

std::string Base::UnmeasuredCommit() const {
  if (past.commits.empty() || lineage.size() == 0) return "";
  const std::string& base = lineage.at(lineage.size() - 1).revision();
  return base == past.commits.back() ? "" : base;
}

absl::StatusOr<Base> FindBase(RunStore& store, const model::Timeline& head,
                              const std::string& base_revision) {
  ASSIGN_OR_RETURN(const BaseFinder finder, BaseFinder::Create(store, head));
  return base_revision.empty() ? finder.Own() : finder.Named(base_revision);
}

}  // namespace benchwatch::query
