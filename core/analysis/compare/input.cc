#include "core/analysis/compare/input.h"

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "core/analysis/compare/context.h"
#include "core/analysis/compare/failures.h"
#include "core/analysis/compare/killed_steps.h"
#include "core/analysis/compare/likely_renames.h"
#include "core/analysis/compare/pair.h"
#include "core/analysis/compare/policy.h"
#include "core/analysis/compare/renames.h"
#include "core/analysis/compare/resources.h"
#include "core/analysis/compare/row.h"
#include "core/analysis/compare/sides.h"
#include "core/analysis/compare/values.h"
#include "core/model/metrics.h"
#include "core/model/series.h"
#include "core/model/test_total.h"
#include "core/policy/gating.h"
#include "core/stats/numerics/parallel.h"

namespace benchwatch::analysis::comparison {
namespace {

std::vector<ValuedObservation> WithValues(Observations observations,
                                          const model::Timeline& timeline,
                                          absl::Span<const int> machines) {
  std::vector<ValuedObservation> side;
  side.reserve(observations.size());
  for (const model::Observation& observation : observations) {
    if (!observation.value || observation.status == v1::STATUS_SKIPPED)
      continue;
    side.push_back({&observation, timeline.runs[observation.run].commit,
                    machines[observation.run], *observation.value});
  }
  return side;
}

// Leaves out the head's runs on CPU models that the base never saw. Where a
// side does not say what it ran on, or it cannot matter, all models are one.
void MatchMachines(Pair& pair) {
  absl::flat_hash_set<int> seen;
  for (size_t i = 0; i < pair.base.size(); ++i) {
    const int machine = pair.base[i].machine;
    if (i == 0 || machine != pair.base[i - 1].machine) seen.insert(machine);
  }
  const bool base_unknown =
      seen.size() == 1 && seen.contains(Machines::kUnknown);
  const bool head_unknown = !seen.contains(Machines::kUnknown) &&
                            std::ranges::count(pair.head, Machines::kUnknown,
                                               &ValuedObservation::machine) > 0;
  const bool is_size = IsCounted(*pair.row) && !pair.row->auxiliary() &&
                       (pair.row->unit() == "B" || pair.promoted);
  // Valgrind shows programs a processor of its own.
  const bool is_emulated = pair.row->metric() == model::kValgrindInstructions;
  if (base_unknown || head_unknown || is_size || is_emulated) {
    for (ValuedObservation& valued : pair.base)
      valued.machine = Machines::kUnknown;
    for (ValuedObservation& valued : pair.head)
      valued.machine = Machines::kUnknown;
    return;
  }
  const size_t dropped =
      std::erase_if(pair.head, [&](const ValuedObservation& valued) {
        return !seen.contains(valued.machine);
      });
  if (dropped > 0 && !pair.head.empty()) {
    AddReason("leaves out runs on a CPU model that the baseline never saw",
              *pair.row);
  }
}

// Takes the direction and `auxiliary` from the baseline. Otherwise a pull
// request, or one run against a history, could loosen its own gate by
// describing a series differently.
void InheritMeaning(const model::SeriesHistory& base, const v1::Run& head,
                    v1::Row& row) {
  const bool base_decides =
      head.has_pull_request() || base.observations.size() > 2;
  const v1::Direction direction = base.series.direction();
  if (direction != v1::DIRECTION_UNSPECIFIED &&
      (base_decides || row.direction() == v1::DIRECTION_UNSPECIFIED)) {
    row.set_direction(direction);
  }
  // A crash makes the wall time of a harness gate for that run alone.
  if (base_decides && !base.series.auxiliary() &&
      base.observations.back().status == v1::STATUS_OK) {
    row.set_auxiliary(false);
  }
}

class InputJudge {
 public:
  struct Entry {
    v1::Row* row;
    // Either may be null.
    const model::SeriesHistory* base;
    const model::SeriesHistory* head;
    // As in policy::Gating.
    bool promoted = false;
    // Whether the two sides were matched as a likely rename.
    bool guessed = false;
  };

  InputJudge(const ComparisonInput& input, bool complete,
             const CompareOptions& options, v1::Comparison& report)
      : input_(input),
        options_(options),
        complete_(complete),
        machines_(input),
        jobs_(input),
        gating_(options.policy, options.min_change, options.min_count_change),
        report_(report) {
    gating_.Add(input.baseline);
    gating_.Add(input.head);
  }

  // Adds the series that only the baseline has, and those that it lacks.
  void AddUnmatched(std::vector<const model::SeriesHistory*> gone,
                    const std::vector<const model::SeriesHistory*>& added) {
    std::erase_if(gone, [&](const auto* base) { return !Expects(*base); });
    std::vector<const v1::Row*> missing;
    std::vector<const v1::Series*> old_names;
    for (const model::SeriesHistory* base : gone) {
      missing.push_back(AddSeries(base, nullptr).row);
      old_names.push_back(&base->series);
    }
    std::vector<const v1::Series*> new_names;
    new_names.reserve(added.size());
    for (const auto* head : added) new_names.push_back(&head->series);
    std::vector<bool> renamed(added.size());
    for (const auto& [from, to, close] :
         FindLikelyRenames(old_names, new_names)) {
      renamed[to] = true;
      Entry& entry = AddSeries(gone[from], added[to]);
      entry.guessed = true;
      renamed_.push_back({entry.row, missing[from], close});
    }
    for (size_t i = 0; i < added.size(); ++i) {
      if (!renamed[i]) AddSeries(nullptr, added[i]);
    }
  }

  // Either side may be null.
  Entry& AddSeries(const model::SeriesHistory* base,
                   const model::SeriesHistory* head) {
    if (base != nullptr && IsKilledStep(*base)) {
      killed_steps_[base] = WithImpliedPasses(*base, input_.baseline.timeline);
    }
    return entries_.emplace_back(Entry{report_.add_rows(), base, head});
  }

  void Finish(double share) {
    for (v1::SuiteRow& row : DescribeAndTest(share)) {
      *report_.add_suite_rows() = std::move(row);
    }
    FailureJudge failures(input_, options_.policy);
    std::vector<v1::Row*> rows;
    for (const Entry& entry : entries_) {
      v1::Row& row = *rows.emplace_back(entry.row);
      if (entry.promoted) row.set_auxiliary(true);
      failures.Judge(CertainBaseOf(entry), ObservationsOf(entry.head), row);
      if (entry.promoted) row.set_auxiliary(row.method() == kByStatus);
      NameDecidingRule(SettingsOfRow(options_.policy, row), row);
    }
    ExcuseCpuTimes(options_.policy, rows);
    ExcuseTotalOfOtherTests();
    ConfirmRenames(renamed_, report_);
  }

 private:
  // Fills in what the entry's row says whatever the verdict. Returns the pair
  // to test, unless the verdict needs no test.
  std::unique_ptr<Pair> Describe(Entry& entry) const {
    const model::SeriesHistory* base = entry.base;
    const model::SeriesHistory* head = entry.head;
    v1::Row& row = *entry.row;
    model::CopySeriesFields((head != nullptr ? head : base)->series, &row);
    row.set_environment(input_.head.timeline.environment);
    if (base != nullptr) {
      InheritMeaning(*base, *input_.head.timeline.runs.back().run, row);
    }
    const model::Timeline& before = input_.baseline.timeline;
    const model::Timeline& after = input_.head.timeline;
    Pair pair{&row, WithValues(BaseOf(entry), before, machines_.base),
              WithValues(ObservationsOf(head), after, machines_.head)};
    DescribeSide(BaseOf(entry), before, pair.base, *row.mutable_base());
    DescribeSide(ObservationsOf(head), after, pair.head, *row.mutable_head());
    WriteTrend(pair.base, row);
    const policy::Settings settings = SettingsOfRow(options_.policy, row);
    pair.threshold = settings.threshold;
    pair.with_values = options_.with_values;
    // A test, if one is made, overwrites these.
    WriteValues(pair, NewestCommit(pair.base));
    if (head == nullptr || pair.head.empty()) {
      const bool missed = base != nullptr && Expects(*base);
      row.set_verdict(missed ? v1::VERDICT_MISSING : v1::VERDICT_INCONCLUSIVE);
      if (head != nullptr) AddReason("skipped", row);
    } else if (pair.base.empty()) {
      JudgeWithoutBase(row);
    } else {
      const policy::Gating gating = gating_.For(settings, head->series);
      entry.promoted = pair.promoted = gating.promoted && row.auxiliary();
      gating.Promote(row);
      pair.min_change = std::max(gating.MinChange(SizeOf(pair)), kLeastChange);
      if (IsComparable(pair) && !JudgeIfSingleValues(pair)) {
        return std::make_unique<Pair>(std::move(pair));
      }
    }
    return nullptr;
  }

  std::vector<v1::SuiteRow> DescribeAndTest(double share) {
    std::vector<std::unique_ptr<Pair>> described(entries_.size());
    stats::RunInParallel(
        described.size(), stats::ThreadsForSeries(described.size()),
        [&](size_t i) { described[i] = Describe(entries_[i]); });
    std::vector<Pair> pairs;
    for (std::unique_ptr<Pair>& pair : described) {
      if (pair) pairs.push_back(std::move(*std::exchange(pair, nullptr)));
    }
    return JudgeValues(input_, pairs, share, options_);
  }

  bool Expects(const model::SeriesHistory& base) const {
    return complete_ && jobs_.Expects(base) && !IsKilledStep(base);
  }

  // A report's total says nothing of speed where tests were added or left out.
  // The tests have rows of their own.
  void ExcuseTotalOfOtherTests() const {
    const auto ran = [](Observations side) {
      return !side.empty() && side.back().status != v1::STATUS_SKIPPED;
    };
    if (std::ranges::all_of(entries_, [&](const Entry& entry) {
          return ran(CertainBaseOf(entry)) == ran(ObservationsOf(entry.head)) ||
                 !entry.row->renamed_from().empty();
        })) {
      return;
    }
    for (const Entry& entry : entries_) {
      v1::Row& row = *entry.row;
      if (model::IsTestTotal(row) && row.method() != kByStatus &&
          (IsAlarming(row.verdict()) ||
           row.verdict() == v1::VERDICT_IMPROVEMENT)) {
        row.set_verdict(v1::VERDICT_CHANGED);
        row.set_reason("other tests ran than on the base");
      }
    }
  }

  static Observations ObservationsOf(const model::SeriesHistory* series) {
    return series == nullptr ? Observations() : series->observations;
  }

  Observations BaseOf(const Entry& entry) const {
    const auto killed = killed_steps_.find(entry.base);
    return ObservationsOf(killed == killed_steps_.end() ? entry.base
                                                        : &killed->second);
  }

  // Where a rename is only a guess, failures under the old name do not excuse
  // the head's.
  Observations CertainBaseOf(const Entry& entry) const {
    return entry.guessed ? Observations() : BaseOf(entry);
  }

  void JudgeWithoutBase(v1::Row& row) const {
    if (input_.baseline.timeline.runs.empty()) {
      row.set_verdict(v1::VERDICT_INCONCLUSIVE);
      AddReason("no baseline", row);
    } else {
      row.set_verdict(v1::VERDICT_NEW);
    }
  }

  // If not, it says so in the pair's row.
  static bool IsComparable(Pair& pair) {
    MatchMachines(pair);
    if (!pair.head.empty()) return true;
    pair.row->set_verdict(v1::VERDICT_NOT_COMPARABLE);
    AddReason("the baseline never ran on this CPU model", *pair.row);
    WritePlainChange(*pair.row);
    return false;
  }

  const ComparisonInput& input_;
  const CompareOptions& options_;
  const bool complete_;
  const Machines machines_;
  const HeadJobs jobs_;
  policy::GatingRules gating_;
  v1::Comparison& report_;
  // What stands in for the baseline's series that are killed steps.
  std::map<const model::SeriesHistory*, model::SeriesHistory> killed_steps_;
  std::deque<Entry> entries_;
  std::vector<RenamedRow> renamed_;
};

// Pairs the head's series with the baseline's, by name.
void AddAllSeries(const ComparisonInput& input, InputJudge& judge) {
  absl::flat_hash_map<std::string, size_t> base_indexes;
  const std::vector<model::SeriesHistory>& base = input.baseline.series;
  for (size_t i = 0; i < base.size(); ++i) {
    base_indexes.emplace(model::SeriesKey(base[i].series), i);
  }
  std::vector<bool> paired(base.size());
  std::vector<const model::SeriesHistory*> added;
  for (const model::SeriesHistory& head : input.head.series) {
    const auto found = base_indexes.find(model::SeriesKey(head.series));
    if (found == base_indexes.end()) {
      added.push_back(&head);
      continue;
    }
    paired[found->second] = true;
    judge.AddSeries(&base[found->second], &head);
  }
  for (const model::SeriesHistory& other : input.other_shards.series) {
    const auto found = base_indexes.find(model::SeriesKey(other.series));
    if (found != base_indexes.end()) paired[found->second] = true;
  }
  std::vector<const model::SeriesHistory*> gone;
  for (size_t i = 0; i < base.size(); ++i) {
    if (!paired[i]) gone.push_back(&base[i]);
  }
  judge.AddUnmatched(std::move(gone), added);
}

}  // namespace

void JudgeInput(const ComparisonInput& input, double share,
                const CompareOptions& options, v1::Comparison& report) {
  const Shards shards = CountShards(input.head.timeline);
  if (shards.reported == 0) return;
  const int pending = shards.expected - shards.reported -
                      CountShards(input.other_shards.timeline).reported;
  report.set_pending_shard_count(report.pending_shard_count() + pending);
  InputJudge judge(input, pending == 0, options, report);
  AddAllSeries(input, judge);
  judge.Finish(share * shards.reported / shards.expected);
}

}  // namespace benchwatch::analysis::comparison
