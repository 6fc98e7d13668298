#include "core/query/compare_files.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "core/model/status_macros.h"
#include "core/query/compare.h"
#include "core/query/file_store.h"

namespace benchwatch::query {
namespace {

std::set<std::string> EnvironmentsOf(const model::Runs& runs) {
  std::set<std::string> names;
  for (const v1::Run& run : runs) names.insert(run.environment());
  return names;
}

// Files often have no times, and their order must not matter, so their values
// break ties.
void SortByContent(model::Runs& runs) {
  const auto key = [](const v1::Run* run) {
    return std::pair(run->shard(), run->measurements_size());
  };
  const auto value = [](const v1::Measurement& measurement) {
    return std::tuple(absl::string_view(measurement.benchmark()),
                      measurement.status(), measurement.value());
  };
  std::stable_sort(runs.pointer_begin(), runs.pointer_end(),
                   [&](const v1::Run* a, const v1::Run* b) {
                     if (key(a) != key(b)) return key(a) < key(b);
                     return std::ranges::lexicographical_compare(
                         a->measurements(), b->measurements(), {}, value,
                         value);
                   });
}

// Gives each of the head's environments that the base lacks the base's runs
// that name none, or those of its only one. `remarks` hears of the latter.
void MatchEnvironments(const model::Runs& head, model::Runs& base,
                       v1::Comparison& remarks) {
  const std::set<std::string> heads = EnvironmentsOf(head);
  const std::set<std::string> bases = EnvironmentsOf(base);
  const bool one_to_one = heads.size() == 1 && bases.size() == 1;
  const std::string source = one_to_one ? *bases.begin() : "";
  for (const std::string& name : heads) {
    if (bases.contains(name)) continue;
    if (name.empty() && bases.size() > 1) {
      remarks.add_notes(
          "The base has several environments, and the head names none.");
    } else if (!name.empty() && !source.empty()) {
      v1::Difference& difference = *remarks.add_differences();
      difference.set_name("environment");
      difference.set_before(source);
      difference.set_after(name);
    }
    for (int i = 0, count = base.size(); i < count; ++i) {
      if (base[i].environment() != source) continue;
      v1::Run& run = one_to_one ? base[i] : *base.Add() = base[i];
      run.set_environment(name);
      run.clear_request_id();
    }
  }
}

// Of one environment's base rows, those that are repeats of what the user wants
// compared. Empty if they form a history.
std::vector<int> RepeatsOfBase(const Index& index, std::vector<int> rows) {
  const auto entry = [&](int row) -> const RunEntry& {
    return index.runs()[row];
  };
  const auto is_outside = [&](int row) { return !entry(row).enters_history; };
  const bool placed = !std::ranges::all_of(rows, is_outside);
  if (placed) std::erase_if(rows, is_outside);
  const std::string newest = index.MakeRepeats(rows).commits.back();
  const size_t others = std::erase_if(rows, [&](int row) {
    return !entry(row).commit.empty() && entry(row).commit != newest;
  });
  return placed && others > 0 ? std::vector<int>() : rows;
}

}  // namespace

absl::StatusOr<v1::Comparison> CompareFiles(
    model::Runs base, model::Runs head,
    const analysis::CompareOptions& options) {
  v1::Comparison remarks;
  MatchEnvironments(head, base, remarks);
  SortByContent(base);
  SortByContent(head);
  const absl::flat_hash_set<const v1::Run*> in_head(head.pointer_begin(),
                                                    head.pointer_end());
  std::vector<v1::Run*> moved(head.size());
  head.ExtractSubrange(0, head.size(), moved.data());
  const int first_of_head = base.size();
  for (v1::Run* run : moved) base.AddAllocated(run);
  FileStore store(base, options.policy, first_of_head);
  const Index& index = store.index();

  Head chosen;
  std::map<absl::string_view, std::vector<int>> bases;
  for (int row = 0; row < std::ssize(index.runs()); ++row) {
    const v1::Run* run = index.runs()[row].run;
    (in_head.contains(run) ? chosen.rows : bases[run->environment()])
        .push_back(row);
  }
  std::vector<int> base_rows;
  for (auto& [environment, rows] : bases) {
    std::ranges::copy(RepeatsOfBase(index, std::move(rows)),
                      std::back_inserter(base_rows));
  }
  if (!chosen.rows.empty()) {
    const RunEntry& newest =
        index.runs()[index.MakeRepeats(chosen.rows).runs.back().row];
    chosen.commit = std::string(newest.head_commit());
    chosen.pull_request = newest.run->pull_request().number();
    if (std::ranges::any_of(chosen.rows, [&](int row) {
          return index.runs()[row].commit != newest.commit;
        })) {
      remarks.add_notes(
          "The head's runs name different commits, and were taken as repeats "
          "of one.");
    }
  }
  v1::CompareRequest request;
  request.set_with_values(options.with_values);
  ASSIGN_OR_RETURN(v1::Comparison report,
                   CompareHead(store, chosen, base_rows, request,
                               {.min_change = options.min_change,
                                .min_count_change = options.min_count_change}));
  report.MergeFrom(remarks);
  return report;
}

}  // namespace benchwatch::query
