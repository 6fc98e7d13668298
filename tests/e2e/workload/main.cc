// A Google Benchmark program for the end-to-end tests. It counts a comparison
// as a nanosecond, so that a busy machine cannot change a test's outcome.
// WORKLOAD_SEED varies the input; WORKLOAD_SLOW makes one sort quadratic.
#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "benchmark/benchmark.h"

namespace {

template <typename Sort>
void Measure(benchmark::State& state, Sort sort) {
  const char* seed = std::getenv("WORKLOAD_SEED");
  std::mt19937 random(std::stoul(seed == nullptr ? "0" : seed));
  std::vector<int> items(state.range(0));
  std::iota(items.begin(), items.end(), 0);
  while (state.KeepRunning()) {
    std::ranges::shuffle(items, random);
    int comparisons = 0;
    sort(items, [&](int a, int b) {
      ++comparisons;
      return a < b;
    });
    state.SetIterationTime(comparisons * 1e-9);
  }
}

void SortItems(benchmark::State& state) {
  const bool slow = std::getenv("WORKLOAD_SLOW") != nullptr;
  Measure(state, [slow](std::vector<int>& items, auto less) {
    if (!slow) {
      std::ranges::stable_sort(items, less);
      return;
    }
    for (auto next = items.begin(); next != items.end(); ++next) {
      std::iter_swap(next, std::min_element(next, items.end(), less));
    }
  });
}

void HeapSortItems(benchmark::State& state) {
  Measure(state, [](std::vector<int>& items, auto less) {
    std::ranges::make_heap(items, less);
    std::ranges::sort_heap(items, less);
  });
}

BENCHMARK(SortItems)->Arg(32)->Arg(64)->UseManualTime()->Iterations(5);
BENCHMARK(HeapSortItems)->Arg(64)->UseManualTime()->Iterations(5);

}  // namespace

BENCHMARK_MAIN();
