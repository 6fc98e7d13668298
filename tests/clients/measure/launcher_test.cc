#include "clients/measure/launcher.h"

#include <csignal>
#include <string>

#include "absl/strings/numbers.h"
#include "clients/measure/capture.h"
#include "gmock/gmock.h"
#include "tests/support/matchers.h"

namespace benchwatch::measure {
namespace {

using ::testing::EndsWith;
using ::testing::StartsWith;

class LauncherTest : public testing::Test {
 protected:
  void SetUp() override { ASSERT_OK_AND_ASSIGN(launcher_, Launcher::Start()); }

  ProcessResult Launch(const Process& process) {
    out_ = err_ = "";
    const absl::StatusOr<ProcessResult> ending = launcher_->Run(
        process, {.on_output = [&](Stream stream, absl::string_view text) {
          (stream == Stream::kOut ? out_ : err_).append(std::string(text));
        }});
    EXPECT_OK(ending);
    return ending.value_or(ProcessResult());
  }

  ProcessResult Shell(const std::string& script) {
    return Launch({.words = {"sh", "-c", script}});
  }

  // Whether the process whose id was printed still exists.
  bool PrintedProcessLives() const {
    int pid = 0;
    EXPECT_TRUE(absl::SimpleAtoi(out_, &pid)) << out_;
    return kill(pid, 0) == 0;
  }

  std::unique_ptr<Launcher> launcher_;
  std::string out_;
  std::string err_;
};

TEST_F(LauncherTest, PassesWordsVariablesAndDirectoryAsTheyAre) {
  Launch({.words = {"sh", "-c", R"(cat; printf '[%s]' "$@" "$A"; pwd >&2)",
                    "sh", "", "$x *", std::string(100'000, 'w')},
          .directory = "/",
          .variables = {"A=b=c"}});
  EXPECT_EQ(out_, "[][$x *][" + std::string(100'000, 'w') + "][b=c]");
  EXPECT_EQ(err_, "/\n");
}

TEST_F(LauncherTest, TellsExitsFromSignals) {
  EXPECT_EQ(Shell("exit 137").exit_code, 137);
  const ProcessResult killed = Shell("kill -KILL $$");
  EXPECT_EQ(killed.signal, SIGKILL);
  EXPECT_FALSE(killed.timed_out);
}

TEST_F(LauncherTest, AProgramThatCannotStartIsAnErrorAndHarmsNothing) {
  EXPECT_THAT(launcher_->Run({.words = {"no such program"}}, {}).status(),
              test::IsError(absl::StatusCode::kInvalidArgument, "sh -c"));
  EXPECT_EQ(Shell("exit 127").exit_code, 127);
}

TEST_F(LauncherTest, SleepIsWallTimeAndWorkIsCpuTime) {
  const ProcessResult slept = Launch({.words = {"sleep", "0.1"}});
  EXPECT_GE(slept.wall_time, absl::Milliseconds(100));
  EXPECT_LT(slept.cpu_time, slept.wall_time / 2);
  // The kernel ends the grandchild after a second of CPU time.
  EXPECT_GT(Shell("(ulimit -t 1; while :; do :; done); true").cpu_time,
            absl::Milliseconds(500));
}

TEST_F(LauncherTest, PeakMemoryIsTheChildsOwn) {
  constexpr int64_t kMiB = 1 << 20;
  const int64_t floor = Launch({.words = {"true"}}).peak_bytes;
  const std::string ballast(128 * kMiB, 'x');
  EXPECT_GT(Launch({.words = {"dd", "if=/dev/zero", "of=/dev/null", "bs=96M",
                              "count=1"}})
                .peak_bytes,
            96 * kMiB);
  EXPECT_LT(Launch({.words = {"true"}}).peak_bytes, floor + 8 * kMiB);
  EXPECT_EQ(ballast.find('y'), std::string::npos);
}

TEST_F(LauncherTest, WhatIsLeftRunningIsEndedAndNotTimed) {
  const ProcessResult ending = Shell("sleep 600 & echo $!");
  EXPECT_TRUE(ending.left_processes);
  EXPECT_EQ(ending.exit_code, 0);
  EXPECT_FALSE(PrintedProcessLives());
  EXPECT_FALSE(Shell("true").left_processes);
}

TEST(Tail, KeepsWholeLinesOfTheEndAsValidText) {
  Tail tail;
  for (int i = 0; i < 10'000; ++i) tail.Append("a line\n");
  tail.Append(absl::string_view("\0\xff", 2));
  EXPECT_LT(tail.Text().size(), Tail::kBytes + 8);
  EXPECT_THAT(tail.Text(), StartsWith("a line\n"));
  EXPECT_THAT(tail.Text(), EndsWith("a line\n\uFFFD\uFFFD"));
}

TEST(Spool, GivesBackEverythingOrNothing) {
  Spool spool(6);
  spool.Append("abc");
  spool.Append("def");
  ASSERT_OK_AND_ASSIGN(std::istream * input, spool.Rewind());
  std::string text;
  *input >> text;
  EXPECT_EQ(text, "abcdef");
  spool.Append("g");
  EXPECT_THAT(
      spool.Rewind().status(),
      test::IsError(absl::StatusCode::kResourceExhausted, "--results -"));
}

}  // namespace
}  // namespace benchwatch::measure
