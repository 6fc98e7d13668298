// The path of the hardware counters, with events that the kernel counts in
// software: few test machines have others.
#include "clients/measure/counter.h"

#include <linux/perf_event.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "gmock/gmock.h"
#include "tests/support/matchers.h"

namespace benchwatch::measure {
namespace {

constexpr PerfEvent kPageFaults = {PERF_TYPE_SOFTWARE,
                                   PERF_COUNT_SW_PAGE_FAULTS};

// Each call has as many page faults as a small process has.
constexpr char kRepeat[] =
    "repeat() { n=$1; while [ $((n -= 1)) -ge 0 ]; do /bin/true; done; }; ";

class CounterTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_OK_AND_ASSIGN(launcher_, Launcher::Start());
    if (!Events(":", kPageFaults)) GTEST_SKIP() << "perf events are forbidden";
  }

  std::optional<uint64_t> Events(const std::string& script, PerfEvent event) {
    const absl::StatusOr<ProcessResult> ending = launcher_->Run(
        {.words = {"sh", "-c", kRepeat + script}, .event = event}, {});
    EXPECT_OK(ending);
    return ending.value_or(ProcessResult()).events;
  }

  absl::StatusOr<TrialOutcome> Count(const std::string& script) {
    return Counter(*launcher_, kPageFaults)
        .Count("it", {.process = {.words = {"sh", "-c", kRepeat + script}}}, 1,
               {});
  }

  std::unique_ptr<Launcher> launcher_;
};

TEST_F(CounterTest, CountsDescendantsAndStartsAnewForEachProcess) {
  const auto ten = static_cast<double>(*Events("(repeat 10)", kPageFaults));
  const auto thirty = static_cast<double>(*Events("(repeat 30)", kPageFaults));
  const auto none = static_cast<double>(*Events("(repeat 0)", kPageFaults));
  EXPECT_NEAR((thirty - none) / (ten - none), 3, 0.5);
}

TEST_F(CounterTest, HasNoCountOfAnEventThatTheMachineLacks) {
  EXPECT_FALSE(Events(":", {PERF_TYPE_SOFTWARE, 1 << 20}));
}

TEST_F(CounterTest, RefusesWorkThatDependsOnTime) {
  const absl::Status status =
      Count(
          "end=$(($(date +%s%N) + 200000000)); "
          "while [ $(date +%s%N) -lt $end ]; do :; done")
          .status();
  EXPECT_THAT(std::string(status.message()),
              testing::HasSubstr("its work is not fixed"));
}

TEST_F(CounterTest, TakesTheDifferenceOfTwoLengthsOfAGoogleBenchmark) {
  // A stand-in with 40 calls of set-up, and 10 in each iteration. Beyond 6
  // iterations it cuts the work short, and reports so.
  const std::string harness = R"sh(
    n=${BENCHMARK_MIN_TIME%x}; [ "$n" = 0 ] && n=1
    case $n in 1|2|3) ;; 1*) n=3 ;; *) n=6 ;; esac
    printf '{\n"benchmarks": [{"run_name": "b", "run_type": "iteration", "iterations": %s}]\n}\n' "$n" >"$BENCHMARK_OUT"
    repeat $((40 + 10 * n)))sh";
  ASSERT_OK_AND_ASSIGN(const TrialOutcome outcome, Count(harness));
  const v1::Measurement& count = outcome.reported.runs(0).measurements(0);
  EXPECT_EQ(count.benchmark(), "b");
  EXPECT_EQ(count.metric(), "instructions:hardware");
  const auto calls = static_cast<double>(*Events("repeat 110", kPageFaults) -
                                         *Events("repeat 10", kPageFaults));
  EXPECT_NEAR(count.trials(0).value() / (calls / 10), 1, 0.2);
}

}  // namespace
}  // namespace benchwatch::measure
