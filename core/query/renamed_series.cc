#include "core/query/renamed_series.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <set>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "core/model/metrics.h"
#include "core/model/normal_names.h"
#include "core/model/parameter_columns.h"
#include "core/model/series.h"
#include "core/policy/rules.h"
#include "core/query/lifetime.h"

namespace benchwatch::query {
namespace {

// By key.
using Lifetimes = std::map<std::string, Lifetime>;

// Each run of [begin, end) that reports series which none before it did, with
// those series.
template <typename Iterator>
std::vector<std::pair<const model::TimelineRun*, IdSet>> FirstReports(
    absl::Span<const RunEntry> entries, Iterator begin, const Iterator& end) {
  std::vector<std::pair<const model::TimelineRun*, IdSet>> firsts;
  absl::flat_hash_set<const IdSet*> known;
  IdSet seen;
  for (const IdSet* last = nullptr; begin != end; ++begin) {
    const IdSet* own = entries[begin->row].series;
    if (std::exchange(last, own) == own || !known.insert(own).second) continue;
    IdSet fresh = *own - seen;
    if (fresh.empty()) continue;
    seen |= fresh;
    firsts.emplace_back(&*begin, std::move(fresh));
  }
  return firsts;
}

// Under the policy's names. Empty where no series can have been renamed.
Lifetimes FindLifetimes(absl::Span<const RunEntry> entries,
                        const Catalog& catalog, const model::Timeline& timeline,
                        const v1::Policy& policy) {
  const auto& runs = timeline.runs;
  const auto firsts = FirstReports(entries, runs.begin(), runs.end());
  const auto lasts = FirstReports(entries, runs.rbegin(), runs.rend());
  Lifetimes lifetimes;
  const auto is_nfc = [](const StoredSeries* stored) {
    return stored == nullptr || stored->is_nfc;
  };
  if (policy.renames().empty() && std::ranges::all_of(catalog, is_nfc) &&
      (firsts.size() < 2 || std::ranges::all_of(lasts, [&](const auto& last) {
         return last.first->commit == runs.back().commit &&
                !last.first->run->imported();
       }))) {
    return lifetimes;
  }
  std::vector<Lifetime*> by_id(catalog.size());
  for (const auto& [run, ids] : firsts) {
    for (const int64_t id : ids.ids()) {
      const auto [entry, added] =
          lifetimes.try_emplace(KeyByPolicy(policy, *catalog[id]));
      Lifetime& lifetime = entry->second;
      if (added) {
        lifetime.key = entry->first;
        lifetime.series.set_auxiliary(catalog[id]->auxiliary);
        lifetime.first = run;
      }
      lifetime.ids.push_back(id);
      by_id[id] = &lifetime;
    }
  }
  for (const auto& [run, ids] : lasts) {
    for (const int64_t id : ids.ids()) {
      if (by_id[id]->last == nullptr) by_id[id]->last = run;
    }
  }
  return lifetimes;
}

Lifetime* PresentOf(Lifetime* lifetime) {
  while (lifetime->successor != nullptr) lifetime = lifetime->successor;
  return lifetime;
}

// Go's count of processors. A runner with more of them starts no new series.
constexpr char kProcessors[] = "procs";

// The parameters that a reader gives to all that it reads. The second is
// BenchmarkDotNet's.
constexpr const char* kReaderParameters[] = {kProcessors, "job"};

// What all names of one series have in common: the benchmark without an ending
// such as "-8", and the parameters other than those that readers add.
// `series` is scratch space.
std::string StemOf(absl::string_view key, v1::Series& series) {
  model::ParseSeriesKey(key, &series);
  for (const char* added : kReaderParameters)
    series.mutable_parameters()->erase(added);
  for (const char* added : model::kParameterColumns) {
    series.mutable_parameters()->erase(added);
  }
  std::string& name = *series.mutable_benchmark();
  for (size_t end = 0;
       (end = name.find_last_not_of("0123456789")) != std::string::npos &&
       end + 1 < name.size() && name[end] == '-';) {
    name.resize(end);
  }
  series.clear_suite();
  return model::BenchmarkKey(series);
}

bool MeasuresTheSame(const v1::Series& was, const v1::Series& is) {
  // Google Benchmark's own names, which stored runs may have.
  if ((was.metric() == "allocs_per_iter" && is.metric() == "allocations") ||
      (was.metric() == "max_bytes_used" && is.metric() == "peak_memory")) {
    return true;
  }
  return was.unit() == is.unit() && (was.metric() == is.metric() ||
                                     (was.metric().empty() && !is.auxiliary()));
}

// For two series of one stem.
bool NamesTheSame(const v1::Series& was, const v1::Series& is) {
  const auto value_of = [&](const std::string& key) {
    const auto found = is.parameters().find(key);
    return found == is.parameters().end() ? "" : found->second;
  };
  return (was.benchmark() == is.benchmark() ||
          was.benchmark() ==
              absl::StrCat(is.benchmark(), "-", value_of(kProcessors))) &&
         std::ranges::all_of(was.parameters(), [&](const auto& parameter) {
           return parameter.first == kProcessors ||
                  value_of(parameter.first) == parameter.second;
         });
}

// Whether the two were measured as different things. A commit may also have
// both names of one series, if an older and a newer client measured it.
bool StoodSideBySide(const Lifetime& older, const Lifetime& newer,
                     CoOccurrence& co_occurrence) {
  if (co_occurrence.ShareRun(older, newer)) return true;
  const auto was_added = [&](const char* name) {
    return !older.series.parameters().contains(name) &&
           newer.series.parameters().contains(name);
  };
  if (std::ranges::any_of(kReaderParameters, was_added)) return false;
  const bool was_replaced = older.last->commit < newer.last->commit;
  return co_occurrence.CountSharedCommits(older, newer) >
         (was_replaced ? 1 : 0);
}

// Whether `newer`, which has the stem of `older`, may be that series under a
// name that says more. A runner with an older client may still use the old
// name.
bool MayContinue(const Lifetime& older, const Lifetime& newer,
                 CoOccurrence& co_occurrence) {
  const v1::Run& last = *older.last->run;
  const v1::Run& first = *newer.first->run;
  const bool was_imported = last.imported() && !first.imported();
  const bool follows =
      older.first->commit < newer.first->commit &&
      (last.job() == first.job() || last.job() == newer.last->run->job() ||
       last.imported()) &&
      (older.series.suite().empty() ||
       older.series.suite() == newer.series.suite());
  return (was_imported || follows) &&
         MeasuresTheSame(older.series, newer.series) &&
         NamesTheSame(older.series, newer.series) &&
         (was_imported || !StoodSideBySide(older, newer, co_occurrence));
}

// An imported suite may have the action's name in front of the tool's.
bool IsCloseSuccessor(const Lifetime& older, const Lifetime& successor) {
  const std::string& suite = older.series.suite();
  return suite == successor.series.suite() ||
         suite.ends_with("/" + successor.series.suite());
}

// The one series that `older` goes on as; null if there is none, or doubt.
Lifetime* FindSuccessor(Lifetime& older, absl::Span<Lifetime* const> namesakes,
                        CoOccurrence& co_occurrence) {
  std::set<Lifetime*> successors;
  for (Lifetime* newer : namesakes) {
    if (newer->first <= older.first && !older.last->run->imported()) break;
    if (newer != &older && MayContinue(older, *newer, co_occurrence))
      successors.insert(PresentOf(newer));
  }
  const auto is_close = [&](Lifetime* successor) {
    return IsCloseSuccessor(older, *successor);
  };
  if (std::ranges::any_of(successors, is_close))
    std::erase_if(successors, std::not_fn(is_close));
  return successors.size() == 1 && !successors.contains(&older)
             ? *successors.begin()
             : nullptr;
}

// Two series that were measured side by side cannot both have the same
// successor.
void LinkNamesakes(std::vector<Lifetime*>& namesakes,
                   CoOccurrence& co_occurrence) {
  for (Lifetime* one : namesakes) model::ParseSeriesKey(one->key, &one->series);
  std::ranges::stable_sort(namesakes, std::greater(), &Lifetime::first);
  std::map<Lifetime*, std::vector<Lifetime*>> predecessors;
  for (Lifetime* older : namesakes) {
    older->successor = FindSuccessor(*older, namesakes, co_occurrence);
    if (older->successor != nullptr)
      predecessors[older->successor].push_back(older);
  }
  for (const auto& [successor, rivals] : predecessors) {
    for (Lifetime* one : rivals) {
      const auto outranks = [&, &to = *successor](Lifetime* other) {
        return other != one &&
               other->last->run->imported() == one->last->run->imported() &&
               (IsCloseSuccessor(*other, to) || !IsCloseSuccessor(*one, to)) &&
               co_occurrence.ShareCommit(*one, *other);
      };
      if (std::ranges::any_of(rivals, outranks)) one->successor = nullptr;
    }
  }
}

void LinkSuccessors(Lifetimes& lifetimes, CoOccurrence co_occurrence) {
  absl::flat_hash_map<std::string, std::vector<Lifetime*>> by_stem;
  by_stem.reserve(lifetimes.size());
  v1::Series scratch;
  for (auto& [key, lifetime] : lifetimes)
    by_stem[StemOf(key, scratch)].push_back(&lifetime);
  for (auto& [stem, namesakes] : by_stem) {
    if (namesakes.size() > 1) LinkNamesakes(namesakes, co_occurrence);
  }
}

void LinkProposed(const v1::Policy& proposed, int head_commit,
                  Lifetimes& lifetimes) {
  for (auto& [key, lifetime] : lifetimes) {
    v1::Series series;
    model::ParseSeriesKey(key, &series);
    if (lifetime.last->commit == head_commit ||
        !policy::ApplyRenames(proposed, &series)) {
      continue;
    }
    const auto successor = lifetimes.find(model::SeriesKey(series));
    if (successor != lifetimes.end() &&
        successor->second.first->commit == head_commit) {
      lifetime.successor = &successor->second;
    }
  }
}

}  // namespace

std::vector<RenamedSeries> FindRenamedSeries(absl::Span<const RunEntry> entries,
                                             const Catalog& catalog,
                                             const model::Timeline& timeline,
                                             const v1::Policy& policy,
                                             const v1::Policy& proposed) {
  Lifetimes lifetimes = FindLifetimes(entries, catalog, timeline, policy);
  if (lifetimes.empty()) return {};
  LinkSuccessors(lifetimes, CoOccurrence(entries, timeline));
  if (!proposed.renames().empty())
    LinkProposed(proposed, timeline.runs.back().commit, lifetimes);
  for (auto& [key, lifetime] : lifetimes) {
    if (lifetime.successor == nullptr) continue;
    std::ranges::copy(std::exchange(lifetime.ids, {}),
                      std::back_inserter(PresentOf(&lifetime)->ids));
  }
  std::vector<RenamedSeries> renamed;
  for (auto& [key, lifetime] : lifetimes) {
    if (lifetime.ids.size() > 1 ||
        (lifetime.ids.size() == 1 && catalog[lifetime.ids[0]]->key != key)) {
      renamed.push_back({key, std::move(lifetime.ids)});
    }
  }
  return renamed;
}

std::map<int64_t, std::string> ListRenamedSeries(const Index& index) {
  const Catalog& catalog = index.catalog();
  std::map<int64_t, std::string> keys;
  const bool has_renames = !index.policy().renames().empty();
  for (int64_t id = 0; id < std::ssize(catalog); ++id) {
    if (catalog[id] != nullptr && (has_renames || !catalog[id]->is_nfc)) {
      keys[id] = KeyByPolicy(index.policy(), *catalog[id]);
    }
  }
  const std::shared_ptr<const BranchHistory> trunk = index.Branch("");
  for (const model::Timeline& timeline : trunk->timelines) {
    for (const auto& [key, ids] : FindRenamedSeries(
             index.runs(), catalog, timeline, index.policy(), {})) {
      for (const int64_t id : ids) keys[id] = key;
    }
  }
  std::erase_if(keys, [&](const auto& entry) {
    return entry.second == catalog[entry.first]->key;
  });
  return keys;
}

std::string KeyByPolicy(const v1::Policy& policy, const StoredSeries& stored) {
  if (policy.renames().empty() && stored.is_nfc) return stored.key;
  v1::Series series;
  model::ParseSeriesKey(stored.key, &series);
  series.set_environment(stored.environment);
  model::NormalizeNames(&series);
  policy::ApplyRenames(policy, &series);
  return model::SeriesKey(series);
}

}  // namespace benchwatch::query
