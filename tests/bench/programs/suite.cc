// Seven benchmarks for Google Benchmark. With SLOWER=3 in the environment,
// BM_Checksum does 3% more work.
#include <benchmark/benchmark.h>
#include <zlib.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <sstream>
#include <string>
#include <unordered_set>
#include <vector>

namespace {

std::vector<int> Numbers(int count) {
  std::vector<int> numbers(count);
  for (int i = 0; i < count; ++i) numbers[i] = i * 7919 % 1009;
  return numbers;
}

void BM_Checksum(benchmark::State& state) {
  const char* percent = std::getenv("SLOWER");
  const std::vector<Bytef> bytes(
      200 * (100 + (percent == nullptr ? 0 : std::atoi(percent))), 'x');
  for ([[maybe_unused]] auto _ : state) {
    benchmark::DoNotOptimize(adler32(1, bytes.data(), bytes.size()));
  }
}

void BM_Sort(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) {
    std::vector<int> numbers = Numbers(1000);
    std::sort(numbers.begin(), numbers.end());
    benchmark::DoNotOptimize(numbers);
  }
}

void BM_Map(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) {
    std::map<int, int> counts;
    for (const int number : Numbers(300)) ++counts[number];
    benchmark::DoNotOptimize(counts);
  }
}

void BM_HashSet(benchmark::State& state) {
  const std::vector<int> numbers = Numbers(500);
  for ([[maybe_unused]] auto _ : state) {
    std::unordered_set<int> seen(numbers.begin(), numbers.end());
    benchmark::DoNotOptimize(seen);
  }
}

void BM_Format(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) {
    std::ostringstream text;
    for (int i = 0; i < 50; ++i) text << i * 0.37 << ' ';
    benchmark::DoNotOptimize(text);
  }
}

void BM_Join(benchmark::State& state) {
  for ([[maybe_unused]] auto _ : state) {
    std::string text;
    for (int i = 0; i < 1000; ++i) text += "word ";
    benchmark::DoNotOptimize(text);
  }
}

void BM_Compress(benchmark::State& state) {
  const std::vector<int> numbers = Numbers(1000);
  std::vector<Bytef> packed(8000);
  for ([[maybe_unused]] auto _ : state) {
    uLongf size = packed.size();
    compress(packed.data(), &size,
             reinterpret_cast<const Bytef*>(numbers.data()),
             numbers.size() * sizeof(int));
  }
}

BENCHMARK(BM_Sort);
BENCHMARK(BM_Map);
BENCHMARK(BM_HashSet);
BENCHMARK(BM_Checksum);
BENCHMARK(BM_Format);
BENCHMARK(BM_Join);
BENCHMARK(BM_Compress);

}  // namespace

BENCHMARK_MAIN();
