#include "services/ingestion/deletion_plan.h"

#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/policy/pattern.h"
#include "core/query/renamed_series.h"

namespace benchwatch::ingestion {
namespace {

// A series as it was reported, and then as it is called now, if that differs.
using SeriesAliases = std::map<int64_t, std::vector<v1::Series>>;

SeriesAliases ListAliases(
    const query::Index& index,
    const std::vector<storage::StoredSeries>& all_series) {
  const std::map<int64_t, std::string> renamed =
      query::ListRenamedSeries(index);
  SeriesAliases aliases;
  for (const auto& [id, series] : all_series) {
    aliases[id].push_back(series);
    if (const auto key = renamed.find(id); key != renamed.end()) {
      v1::Series& present = aliases[id].emplace_back();
      present.set_environment(series.environment());
      model::ParseSeriesKey(key->second, &present);
    }
  }
  return aliases;
}

bool FitsSeriesPattern(const v1::SeriesPattern& pattern,
                       const v1::Series& series) {
  const auto fits = [](const std::string& wanted, const std::string& text) {
    return wanted.empty() || policy::Matches(wanted, text);
  };
  return fits(pattern.environment(), series.environment()) &&
         fits(pattern.metric(), series.metric()) &&
         fits(pattern.unit(), series.unit()) &&
         (policy::Matches(pattern.name(), series.benchmark()) ||
          policy::Matches(pattern.name(), model::BenchmarkName(series)));
}

query::IdSet SeriesWhere(const SeriesAliases& aliases,
                         const std::function<bool(const v1::Series&)>& wanted) {
  std::vector<int64_t> ids;
  for (const auto& [id, names] : aliases) {
    if (std::ranges::any_of(names, wanted)) ids.push_back(id);
  }
  return query::IdSet::Of(std::move(ids));
}

absl::StatusOr<query::IdSet> SeriesOnlyOfRun(const query::Index& index,
                                             int64_t run_id) {
  ASSIGN_OR_RETURN(const int row, index.RowOf(run_id));
  query::IdSet series = *index.runs()[row].series;
  for (const query::RunEntry& other : index.runs()) {
    if (other.run->id() != run_id) series = series - *other.series;
  }
  return series;
}

absl::StatusOr<query::IdSet> ChooseSeries(const v1::DeleteDataRequest& request,
                                          const query::Index& index,
                                          const SeriesAliases& aliases) {
  if (request.has_run_id()) return SeriesOnlyOfRun(index, request.run_id());
  if (request.whole_project()) {
    return SeriesWhere(aliases, [](const v1::Series&) { return true; });
  }
  if (request.has_environment()) {
    query::IdSet chosen = SeriesWhere(aliases, [&](const v1::Series& series) {
      return series.environment() == request.environment();
    });
    if (chosen.empty()) return NoSuchEnvironment(request.environment(), index);
    return chosen;
  }
  if (request.series().name().empty()) {
    return absl::InvalidArgumentError(
        "name what to delete: a run, a pattern of series, an environment or "
        "the project");
  }
  query::IdSet chosen = SeriesWhere(aliases, [&](const v1::Series& series) {
    return FitsSeriesPattern(request.series(), series);
  });
  if (!chosen.empty()) return chosen;
  return model::WithReason(
      absl::NotFoundError(absl::StrCat(
          "no series matches ", model::Quote(request.series().name()),
          "; a pattern must match a whole name, with * for any text, and a "
          "unit is as "
          "stored, such as s or B. `benchwatch history` lists the series")),
      "SERIES_NOT_FOUND");
}

// Finds the names that only deleted things have.
template <typename Name>
class NameSorter {
 public:
  void Add(bool deleted, Name name) {
    (deleted ? deleted_ : kept_).insert(std::move(name));
  }

  absl::flat_hash_set<Name> TakeDeleted() {
    for (const Name& name : kept_) deleted_.erase(name);
    return std::move(deleted_);
  }

 private:
  absl::flat_hash_set<Name> deleted_;
  absl::flat_hash_set<Name> kept_;
};

void PlanSeries(const SeriesAliases& aliases, DeletionPlan& plan) {
  constexpr int kSeriesShown = 20;
  NameSorter<DeletionPlan::Local> keys;
  NameSorter<DeletionPlan::Local> suites;
  NameSorter<DeletionPlan::Local> benchmarks;
  NameSorter<std::string> environments;
  for (const auto& [id, names] : aliases) {
    const bool deleted = plan.series.contains(id);
    if (deleted && plan.summary.series_size() < kSeriesShown) {
      *plan.summary.add_series() = names.front();
    }
    for (const v1::Series& series : names) {
      keys.Add(deleted, {series.environment(), model::SeriesKey(series)});
      suites.Add(deleted, {series.environment(), series.suite()});
      benchmarks.Add(deleted, {series.environment(), series.benchmark()});
      environments.Add(deleted, series.environment());
    }
  }
  plan.series_keys = keys.TakeDeleted();
  plan.suites = suites.TakeDeleted();
  plan.benchmarks = benchmarks.TakeDeleted();
  plan.environments = environments.TakeDeleted();
  plan.summary.set_series_count(plan.series.size());
}

// `named_id` is that of a run which goes whatever its series are, or 0.
void PlanRuns(const query::Index& index, int64_t named_id, DeletionPlan& plan) {
  constexpr int kRunsShown = 10;
  NameSorter<DeletionPlan::Local> jobs;
  NameSorter<std::string> branches;
  NameSorter<int> pull_requests;
  int64_t measurements = 0;
  for (const query::RunEntry& entry : index.runs()) {
    const v1::Run& run = *entry.run;
    const int64_t lost = run.id() == named_id
                             ? entry.series->size()
                             : (*entry.series & plan.series).size();
    const bool deleted = lost == entry.series->size();
    measurements += lost;
    jobs.Add(deleted, {run.environment(), run.job()});
    branches.Add(deleted, index.BranchOrDefault(run.branch()));
    pull_requests.Add(deleted, run.pull_request().number());
    if (lost > 0)
      (deleted ? plan.whole_runs : plan.cut_runs).push_back(run.id());
    if (!deleted) continue;
    plan.commits.emplace(entry.commit);
    if (plan.summary.runs_size() < kRunsShown) *plan.summary.add_runs() = run;
  }
  plan.jobs = jobs.TakeDeleted();
  plan.branches = branches.TakeDeleted();
  plan.pull_requests = pull_requests.TakeDeleted();
  plan.summary.set_run_count(std::ssize(plan.whole_runs));
  plan.summary.set_measurement_count(measurements);
}

}  // namespace

bool DeletionPlan::Deletes(const v1::Finding& finding) const {
  return DeletesSeriesOf(finding) ||
         environments.contains(finding.environment()) ||
         branches.contains(finding.branch()) ||
         (!finding.job().empty() &&
          jobs.contains(Local(finding.environment(), finding.job())));
}

absl::StatusOr<DeletionPlan> PlanDeletion(
    const v1::DeleteDataRequest& request, const query::Index& index,
    const std::vector<storage::StoredSeries>& all_series) {
  const SeriesAliases aliases = ListAliases(index, all_series);
  DeletionPlan plan;
  ASSIGN_OR_RETURN(plan.series, ChooseSeries(request, index, aliases));
  PlanSeries(aliases, plan);
  PlanRuns(index, request.run_id(), plan);
  return plan;
}

absl::Status NoSuchEnvironment(const std::string& name,
                               const query::Index& index) {
  constexpr size_t kMostNames = 20;
  std::set<std::string> names;
  for (const query::RunEntry& entry : index.runs()) {
    if (names.size() < kMostNames)
      names.insert(model::Quote(entry.run->environment()));
  }
  return model::WithReason(
      absl::NotFoundError(absl::StrCat(
          "the project has no environment ", model::Quote(name),
          names.empty() ? "" : "; it has ", absl::StrJoin(names, ", "))),
      "ENVIRONMENT_NOT_FOUND");
}

}  // namespace benchwatch::ingestion
