#include "core/query/compare_runs.h"

#include <deque>
#include <iterator>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/model/normal_names.h"
#include "core/model/normalize.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/validate.h"
#include "core/query/compare.h"
#include "core/query/file_store.h"
#include "core/query/lineage.h"

namespace benchwatch::query {
namespace {

// A store with more runs, which enter no history. A timeline may hold those or
// the stored ones, but not both.
class ExtendedStore final : public RunStore {
 public:
  // Both arguments must outlive it.
  ExtendedStore(RunStore& stored, const model::Runs& more)
      : stored_(stored),
        more_(more, {}, /*first_outside=*/0),
        first_row_(static_cast<int>(stored.index().runs().size())) {
    Catalog catalog = JoinCatalogs();
    std::vector<RunEntry> entries = stored.index().runs();
    for (RunEntry entry : more_.index().runs()) {
      std::vector<int64_t> ids = entry.series->ids();
      for (int64_t& id : ids) id = joined_ids_[id];
      entry.series = &series_sets_.emplace_back(IdSet::Of(std::move(ids)));
      entries.push_back(entry);
    }
    index_.emplace(std::move(entries), std::move(catalog), stored.index());
  }

  std::vector<int> AddedRows() const {
    std::vector<int> rows(more_.index().runs().size());
    std::iota(rows.begin(), rows.end(), first_row_);
    return rows;
  }

  const Index& index() const override { return *index_; }

  absl::StatusOr<model::Runs> LoadHeaders(model::Timeline& timeline) override {
    return IsAdded(timeline) ? model::Runs() : stored_.LoadHeaders(timeline);
  }

  absl::StatusOr<v1::Run> LoadRun(int row) override {
    return row < first_row_ ? stored_.LoadRun(row)
                            : more_.LoadRun(row - first_row_);
  }

  absl::StatusOr<RunProfiles> LoadProfiles(int row) override {
    return row < first_row_ ? stored_.LoadProfiles(row) : RunProfiles();
  }

  absl::StatusOr<std::vector<v1::Commit>> LoadAncestry(int row) override {
    return row < first_row_ ? stored_.LoadAncestry(row)
                            : more_.LoadAncestry(row - first_row_);
  }

  absl::StatusOr<std::vector<SeriesObservations>> LoadObservations(
      const model::Timeline& timeline, const IdSet& series,
      int sampled_commits) override {
    if (!IsAdded(timeline)) {
      const IdSet stored_ids =
          series & SeriesOf(stored_.index().runs(), timeline.runs);
      return stored_.LoadObservations(timeline, stored_ids, sampled_commits);
    }
    model::Timeline own = timeline;
    for (model::TimelineRun& entry : own.runs) entry.row -= first_row_;
    ASSIGN_OR_RETURN(
        std::vector<SeriesObservations> found,
        more_.LoadObservations(own, SeriesOf(more_.index().runs(), own.runs),
                               sampled_commits));
    for (SeriesObservations& one : found) one.id = joined_ids_[one.id];
    std::erase_if(found,
                  [&](const auto& one) { return !series.contains(one.id); });
    return found;
  }

 private:
  bool IsAdded(const model::Timeline& timeline) const {
    return !timeline.runs.empty() && timeline.runs.front().row >= first_row_;
  }

  // A series keeps the id that it is stored under, or gets a new one.
  Catalog JoinCatalogs() {
    constexpr int64_t kNotStored = -1;
    const Catalog& added = more_.index().catalog();
    absl::flat_hash_map<std::pair<absl::string_view, absl::string_view>, size_t>
        places;
    for (size_t id = 0; id < added.size(); ++id) {
      places[{added[id]->environment, added[id]->key}] = id;
    }
    Catalog catalog = stored_.index().catalog();
    joined_ids_.assign(added.size(), kNotStored);
    for (int64_t id = 0; id < std::ssize(catalog); ++id) {
      if (catalog[id] == nullptr) continue;
      const auto place =
          places.find({catalog[id]->environment, catalog[id]->key});
      if (place != places.end()) joined_ids_[place->second] = id;
    }
    for (size_t id = 0; id < added.size(); ++id) {
      if (joined_ids_[id] != kNotStored) continue;
      joined_ids_[id] = std::ssize(catalog);
      catalog.push_back(added[id]);
    }
    return catalog;
  }

  RunStore& stored_;
  FileStore more_;
  const int first_row_;
  // By their ids in `more_`.
  std::vector<int64_t> joined_ids_;
  std::deque<IdSet> series_sets_;
  std::optional<Index> index_;
};

// As between two files, the names need not match where there is only one.
absl::StatusOr<std::string> ChooseStoredEnvironment(const Index& index,
                                                    const std::string& named) {
  constexpr size_t kMostNamed = 20;
  std::set<absl::string_view> stored;
  for (const RunEntry& entry : index.runs()) {
    if (entry.enters_history) stored.insert(entry.run->environment());
  }
  if (stored.contains(named)) return named;
  if (stored.size() == 1) return std::string(*stored.begin());
  std::vector<std::string> choices;
  for (const absl::string_view name : stored) {
    if (choices.size() < kMostNamed) choices.push_back(model::Quote(name));
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "the project has no history in the environment ", model::Quote(named),
      choices.empty() ? ""
                      : "; choose one with --environment: " +
                            absl::StrJoin(choices, ", ")));
}

// The base of the runs, and its ancestors.
absl::StatusOr<Lineage> FindStoredBase(const Index& index,
                                       const v1::CompareRunsRequest& request) {
  const v1::Run& run = request.runs(0);
  std::vector<v1::Commit> ancestry;
  for (const v1::Commit& given : run.ancestry()) {
    if (ancestry.size() == model::kMaxAncestry) break;
    RETURN_IF_ERROR(model::ValidateCommit(given));
    ancestry.emplace_back(given).clear_tags();
  }
  const AncestryWalker walker(index, std::move(ancestry));
  if (!request.base_revision().empty()) {
    ASSIGN_OR_RETURN(const std::string base,
                     index.Resolve(request.base_revision()));
    return walker.Trace(base, index.TrackedBranches());
  }
  RETURN_IF_ERROR(index.RequireBranch(""));
  Lineage fork =
      walker.MergeBase(walker.Trace(run.commit(), index.TrackedBranches()));
  return fork.count == 0 || fork.has_gap ? Lineage::Of(index.Branch("")) : fork;
}

// Keeps only what describes the measuring, as no one vouches for the rest.
absl::StatusOr<v1::Run> AsUnstoredRun(const v1::Run& given,
                                      const std::string& environment,
                                      const std::string& branch) {
  v1::Run run;
  run.set_commit("local");
  run.set_dirty(true);
  run.set_environment(environment);
  run.set_branch(branch);
  run.set_job(given.job());
  *run.mutable_hardware() = given.hardware();
  *run.mutable_measurements() = given.measurements();
  RETURN_IF_ERROR(model::ValidateRun(run));
  model::NormalizeNames(&run);
  model::NormalizeRun(&run);
  RETURN_IF_ERROR(model::ValidateRun(run));
  return run;
}

}  // namespace

absl::StatusOr<v1::Comparison> CompareRuns(
    RunStore& store, const v1::CompareRunsRequest& request) {
  constexpr int kMostRuns = 20;
  if (request.runs().empty() || request.runs_size() > kMostRuns) {
    return absl::InvalidArgumentError(
        absl::StrCat("give from 1 to ", kMostRuns, " runs of one commit"));
  }
  ASSIGN_OR_RETURN(const Lineage base, FindStoredBase(store.index(), request));
  model::Runs runs;
  for (const v1::Run& given : request.runs()) {
    ASSIGN_OR_RETURN(
        const std::string environment,
        ChooseStoredEnvironment(store.index(), given.environment()));
    ASSIGN_OR_RETURN(*runs.Add(),
                     AsUnstoredRun(given, environment, base.branch->name));
  }
  ExtendedStore extended(store, runs);
  v1::CompareRequest question;
  question.set_base_revision(base.at(base.size() - 1).revision());
  question.set_suite(request.suite());
  ASSIGN_OR_RETURN(
      v1::Comparison report,
      CompareHead(extended,
                  {.rows = extended.AddedRows(), .commit = runs[0].commit()},
                  {}, question, {.with_decisions = false}));
  if (const std::string& named = request.runs(0).environment();
      !named.empty() && named != runs[0].environment()) {
    v1::Difference& difference = *report.add_differences();
    difference.set_name("environment");
    difference.set_before(runs[0].environment());
    difference.set_after(named);
  }
  if (report.verdict() == v1::VERDICT_NOT_COMPARABLE) {
    report.add_notes(
        "`benchwatch ab` can measure both sides on this machine instead.");
  }
  return report;
}

}  // namespace benchwatch::query
