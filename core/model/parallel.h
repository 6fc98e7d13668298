// Spreads independent tasks over the processor's cores.
#ifndef CORE_ANALYSIS_PARALLEL_H_
#define CORE_ANALYSIS_PARALLEL_H_

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <iterator>
#include <thread>
#include <vector>

namespace benchwatch::analysis {

// `threads`, or the number of cores if that is 0.
inline int ThreadCount(int threads) {
  if (threads > 0) return threads;
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

// The vectors that task(0) to task(count - 1) return, joined in that order.
template <typename Task>
auto JoinInParallel(size_t count, int threads, const Task& task) {
  using Part = decltype(task(0));
  std::vector<Part> parts(count);
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < count; i = next++) parts[i] = task(i);
  };
  std::vector<std::thread> helpers;
  while (helpers.size() + 1 < std::min<size_t>(count, ThreadCount(threads))) {
    helpers.emplace_back(work);
  }
  work();
  for (std::thread& helper : helpers) helper.join();

  Part joined;
  for (Part& part : parts) std::ranges::move(part, std::back_inserter(joined));
  return joined;
}

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_PARALLEL_H_
