// Spreads independent tasks over the processor's cores.
#ifndef CORE_STATS_NUMERICS_PARALLEL_H_
#define CORE_STATS_NUMERICS_PARALLEL_H_

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <iterator>
#include <thread>
#include <vector>

namespace benchwatch::stats {

// `threads`, or if that is 0, the number of cores that this process may use.
inline int ThreadCount(int threads) {
  if (threads > 0) return threads;
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    return CPU_COUNT(&allowed);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

// The `threads` for a brief task on each of `count` series. Starting a thread
// takes longer than a few of those.
inline int ThreadsForSeries(size_t count) { return count <= 200 ? 1 : 0; }

// Calls task(0) to task(count - 1). What one throws reaches the caller.
template <typename Task>
void RunInParallel(size_t count, int threads, const Task& task) {
  std::atomic<size_t> next = 0;
  // Neighbouring tasks share cache lines, so a thread takes several at a time.
  const size_t stride = 1 + count / 256;
  const auto work = [&] {
    for (size_t begin = next.fetch_add(stride); begin < count;
         begin = next.fetch_add(stride)) {
      for (size_t i = begin; i < std::min(begin + stride, count); ++i) task(i);
    }
  };
  const size_t workers =
      count > 1 ? std::min<size_t>(count, ThreadCount(threads)) : 1;
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < workers) {
    helpers.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

// The vectors that task(0) to task(count - 1) return, joined in that order.
template <typename Task>
auto JoinInParallel(size_t count, int threads, const Task& task) {
  using Part = decltype(task(0));
  std::vector<Part> parts(count);
  RunInParallel(count, threads, [&](size_t i) { parts[i] = task(i); });
  Part joined;
  for (Part& part : parts) std::ranges::move(part, std::back_inserter(joined));
  return joined;
}

}  // namespace benchwatch::stats

#endif  // CORE_STATS_NUMERICS_PARALLEL_H_
