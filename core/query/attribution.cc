#include "core/query/attribution.h"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/model/metrics.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/profile/attribution.h"

namespace benchwatch::query {
namespace {

// Reads each run's profiles at most once.
class ProfileLoader {
 public:
  explicit ProfileLoader(RunStore& store) : store_(store) {}

  // Each side is the rows of its runs, the newest first. If there are no
  // `base` rows, the head's runs are paired, and hold both sides.
  absl::StatusOr<std::optional<v1::Attribution>> Attribute(
      const v1::Row& row, absl::Span<const int> base,
      absl::Span<const int> head, bool with_frames) {
    const bool paired = base.empty();
    ASSIGN_OR_RETURN(const auto after, Load(head, /*of_base=*/false));
    if (after.empty()) return std::nullopt;
    ASSIGN_OR_RETURN(const auto before, Load(paired ? head : base, paired));
    const auto is_alone = [this](int run) { return HasOneBenchmark(run); };
    return profile::Attribute(
        row, before, after,
        {.only_benchmark = std::ranges::all_of(head, is_alone) &&
                           std::ranges::all_of(base, is_alone),
         .with_frames = with_frames});
  }

 private:
  absl::StatusOr<std::vector<const v1::Profile*>> Load(
      absl::Span<const int> rows, bool of_base) {
    constexpr size_t kMostRepeats = 5;
    // The suite of a head may be spread over any number of runs.
    constexpr size_t kMostBytes = size_t{32} << 20;
    std::vector<const v1::Profile*> profiles;
    for (const int row : rows.subspan(0, kMostRepeats)) {
      const auto [entry, unread] = loaded_.try_emplace(row);
      if (unread && bytes_ < kMostBytes) {
        ASSIGN_OR_RETURN(entry->second, store_.LoadProfiles(row));
        for (const v1::Profile& one : entry->second) {
          bytes_ += one.ByteSizeLong();
        }
      }
      for (const v1::Profile& one : entry->second) {
        if (one.of_base() == of_base) profiles.push_back(&one);
      }
    }
    return profiles;
  }

  bool HasOneBenchmark(int row) const {
    const Index& index = store_.index();
    std::set<std::string> benchmarks;
    v1::Series series;
    for (const int64_t id : index.runs()[row].series->ids()) {
      series.Clear();
      model::ParseSeriesKey(index.catalog()[id]->key, &series);
      benchmarks.insert(model::BenchmarkKey(series));
      if (benchmarks.size() > 1) return false;
    }
    return true;
  }

  RunStore& store_;
  std::map<int, RunProfiles> loaded_;
  size_t bytes_ = 0;
};

// The runs that measured the row's series at its newest commit, newest first.
std::vector<int> NewestRunsOf(const v1::Row& row,
                              const model::History& history) {
  if (history.timeline.environment != row.environment()) return {};
  const auto key_of = [](const model::SeriesHistory& one) {
    return model::SeriesKey(one.series);
  };
  const std::string key = model::SeriesKey(row);
  const auto found = std::ranges::lower_bound(history.series, key, {}, key_of);
  if (found == history.series.end() || key_of(*found) != key) return {};
  const std::vector<model::TimelineRun>& runs = history.timeline.runs;
  std::vector<int> rows;
  for (const auto& seen : std::views::reverse(found->observations)) {
    if (runs[seen.run].commit != runs[found->observations.back().run].commit) {
      break;
    }
    rows.push_back(runs[seen.run].row);
  }
  return rows;
}

// The same for a finding's series at `commit`.
std::vector<int> RunsOfFindingAt(const Index& index, const v1::Finding& finding,
                                 const std::string& commit) {
  std::vector<int> rows = index.RowsWhere([&](const RunEntry& entry) {
    return entry.enters_history && entry.commit == commit &&
           entry.run->environment() == finding.environment();
  });
  const std::string key = model::SeriesKey(finding);
  std::erase_if(rows, [&](int row) {
    return std::ranges::none_of(
        index.runs()[row].series->ids(),
        [&](int64_t id) { return index.catalog()[id]->key == key; });
  });
  std::ranges::reverse(rows);
  return rows;
}

}  // namespace

absl::Status AttributeRows(RunStore& store,
                           absl::Span<const analysis::ComparisonInput> inputs,
                           bool with_frames, v1::Comparison& report) {
  constexpr int kMostTried = 200;
  constexpr int kMostAttributed = 20;
  ProfileLoader loader(store);
  int tried = 0;
  int attributed = 0;
  for (v1::Row& row : *report.mutable_rows()) {
    if (!profile::WantsAttribution(row)) continue;
    if (++tried > kMostTried || attributed == kMostAttributed) break;
    for (const analysis::ComparisonInput& input : inputs) {
      const std::vector<int> head = NewestRunsOf(row, input.head);
      const std::vector<int> base = NewestRunsOf(row, input.baseline);
      if (head.empty() || base.empty() != input.paired) continue;
      ASSIGN_OR_RETURN(std::optional<v1::Attribution> found,
                       loader.Attribute(row, base, head, with_frames));
      if (!found) continue;
      *row.mutable_attribution() = *std::move(found);
      ++attributed;
      break;
    }
  }
  return absl::OkStatus();
}

absl::Status AttributeFindings(RunStore& store, v1::Incident& incident) {
  constexpr int kMostTried = 12;
  constexpr int kMostAttributed = 3;
  ProfileLoader loader(store);
  std::set<std::string> attributed;
  int tried = 0;
  for (v1::Finding& finding : *incident.mutable_findings()) {
    const std::string benchmark =
        model::BenchmarkKeyIn(finding.environment(), finding);
    if (finding.kind() != v1::KIND_STEP || finding.has_rerun_time() ||
        attributed.contains(benchmark)) {
      continue;
    }
    if (++tried > kMostTried || attributed.size() == kMostAttributed) break;
    const Index& index = store.index();
    const std::vector<int> base =
        RunsOfFindingAt(index, finding, finding.last_good_commit());
    if (base.empty()) continue;
    v1::Row row;
    model::CopySeriesIdentity(finding, &row);
    row.mutable_base()->set_value(finding.before());
    row.mutable_head()->set_value(finding.after());
    // An incident's steps are regressions, so one that falls is of a rate.
    if (finding.after() < finding.before()) {
      row.set_direction(v1::DIRECTION_HIGHER_IS_BETTER);
    }
    ASSIGN_OR_RETURN(
        std::optional<v1::Attribution> found,
        loader.Attribute(
            row, base,
            RunsOfFindingAt(index, finding, finding.first_bad_commit()),
            /*with_frames=*/true));
    if (!found) continue;
    const bool covers_all = found->whole_run();
    *finding.mutable_attribution() = *std::move(found);
    if (covers_all) break;
    attributed.insert(benchmark);
  }
  return absl::OkStatus();
}

}  // namespace benchwatch::query
