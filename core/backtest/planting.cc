#include "core/backtest/planting.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "core/analysis/compare/precision.h"
#include "core/backtest/levels.h"
#include "core/model/metrics.h"

namespace benchwatch::backtest {
namespace {

using analysis::comparison::IsTimed;

std::string BenchmarkOf(const v1::Row& row) {
  return model::BenchmarkKeyIn(row.environment(), row);
}

void Worsen(const v1::Row& row, double size, model::SeriesHistory& series) {
  const bool raises = row.direction() != v1::DIRECTION_HIGHER_IS_BETTER;
  const auto worsen = [&](double& value) {
    value = raises == (value > 0) ? value * (1 + size) : value / (1 + size);
  };
  for (model::Observation& seen : series.observations) {
    if (seen.value) worsen(*seen.value);
    for (model::RareList* list : {&seen.trials, &seen.samples}) {
      if (!list->empty()) std::ranges::for_each(list->Edit(), worsen);
    }
  }
}

}  // namespace

PlantedHead::PlantedHead(std::vector<analysis::ComparisonInput> inputs,
                         const v1::Policy& policy)
    : inputs_(std::move(inputs)),
      options_{.policy = policy},
      clean_(analysis::Compare(inputs_, options_)) {
  for (analysis::ComparisonInput& input : inputs_) {
    for (model::SeriesHistory& one : input.head.series) {
      head_series_[KeyOf(one.series)] = &one;
    }
  }
  FindTargets();
}

void PlantedHead::FindTargets() {
  const std::vector<const v1::Row*> main_rows = model::MainRows(clean_);
  const absl::flat_hash_set<const v1::Row*> is_main(main_rows.begin(),
                                                    main_rows.end());
  for (const v1::Row& row : clean_.rows()) {
    std::string key = KeyOf(row);
    if (row.head().value() == 0 || row.trend().empty() ||
        !head_series_.contains(key)) {
      continue;
    }
    if (is_main.contains(&row) && !row.auxiliary() &&
        row.direction() != v1::DIRECTION_UNSPECIFIED) {
      targets_.push_back({std::move(key), &row});
    } else if (IsTimed(row)) {
      lesser_rows_[BenchmarkOf(row)].push_back(&row);
    }
  }
  std::ranges::sort(targets_, {}, &Target::key);
  for (Target& target : targets_) {
    for (const v1::Row* row : lesser_rows_[BenchmarkOf(*target.row)]) {
      // Of user and system time, take the larger.
      if (model::ResourceOf(*row) == model::Resource::kCpuTime &&
          (target.cpu_time == nullptr ||
           row->base().value() > target.cpu_time->base().value())) {
        target.cpu_time = row;
      }
    }
  }
}

const model::SeriesHistory& PlantedHead::SeriesOf(const Target& target) const {
  return *head_series_.at(target.key);
}

std::vector<v1::Row> PlantedHead::Judge(absl::Span<const Slowdown> slowdowns) {
  absl::flat_hash_map<model::SeriesHistory*, std::vector<model::Observation>>
      measured;
  const auto plant = [&](const v1::Row& row, double size) {
    model::SeriesHistory* series = head_series_.at(KeyOf(row));
    if (measured.try_emplace(series, series->observations).second) {
      Worsen(row, size, *series);
    }
  };
  absl::flat_hash_map<std::string, size_t> index_of_key;
  for (size_t i = 0; const auto& [target, size] : slowdowns) {
    index_of_key[target->key] = i++;
    plant(*target->row, size);
    if (!IsTimed(*target->row)) continue;
    for (const v1::Row* row : lesser_rows_[BenchmarkOf(*target->row)]) {
      plant(*row, size);
    }
  }
  v1::Comparison report = analysis::Compare(inputs_, options_);
  for (auto& [series, observations] : measured) {
    series->observations = std::move(observations);
  }
  std::vector<v1::Row> rows(slowdowns.size());
  for (v1::Row& row : *report.mutable_rows()) {
    const auto found = index_of_key.find(KeyOf(row));
    if (found != index_of_key.end()) rows[found->second] = std::move(row);
  }
  return rows;
}

}  // namespace benchwatch::backtest
