#include "clients/measure/supervisor.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <optional>
#include <vector>

#include "absl/time/clock.h"
#include "clients/measure/channel.h"
#include "clients/measure/event_counter.h"

namespace benchwatch::measure {
namespace {

// How long a group may take to finish by itself, and then to obey a signal.
constexpr absl::Duration kLinger = absl::Milliseconds(200);
constexpr absl::Duration kGrace = absl::Seconds(2);

absl::Duration SteadyNow() {
  timespec now = {};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return absl::DurationFromTimespec(now);
}

// What a child writes, into shared memory, just before it becomes the program.
struct Start {
  absl::Duration time;
  int error = 0;
};

[[noreturn]] void BecomeProcess(Request& request, Start& start) {
  Process& process = request.process;
  std::vector<char*> words;
  words.reserve(process.words.size() + 1);
  for (std::string& word : process.words) words.push_back(word.data());
  words.push_back(nullptr);
  for (std::string& variable : process.variables) putenv(variable.data());
  // A session, so that a prompt on the terminal fails instead of stopping it.
  setsid();
  signal(SIGPIPE, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
  if (nothing.get() >= 0 && dup2(request.out.get(), STDOUT_FILENO) >= 0 &&
      dup2(request.err.get(), STDERR_FILENO) >= 0 &&
      dup2(nothing.get(), STDIN_FILENO) >= 0 &&
      chdir(process.directory.c_str()) == 0) {
    start.time = SteadyNow();
    execvp(words[0], words.data());
  }
  start.error = errno;
  _exit(EXIT_FAILURE);
}

// One process and its group, from its start until all of them are gone.
class ProcessMonitor {
 public:
  // `child_signals` becomes readable when a child has exited.
  ProcessMonitor(int socket, int child_signals)
      : socket_(socket), child_signals_(child_signals) {}

  ProcessResult Run(Request request, Start& start) && {
    std::optional<EventCounter> counter;
    if (request.process.event) counter.emplace(*request.process.event);
    start = {.time = SteadyNow()};
    const absl::Duration deadline = start.time + request.process.timeout;
    leader_ = fork();
    if (leader_ < 0) return {.start_error = errno};
    if (leader_ == 0) BecomeProcess(request, start);

    bool abandoned = false;
    while (!end_time_ && !abandoned && SteadyNow() < deadline) {
      abandoned =
          request.process.hindered ? Hinder() : Sleep(deadline, socket_);
    }
    ending_.timed_out = !end_time_ && !abandoned;
    const absl::Duration end = end_time_.value_or(SteadyNow());
    ending_.left_processes = end_time_ && !AwaitGroup(kLinger);
    EndGroup();
    if (counter) ending_.events = counter->Read();
    ending_.start_error = start.error;
    ending_.wall_time = end - start.time;
    return ending_;
  }

 private:
  // Waits for a child's exit, `deadline`, or `other`. True for the last.
  bool Sleep(absl::Duration deadline, int other) {
    const timespec timeout = absl::ToTimespec(std::clamp(
        deadline - SteadyNow(), absl::ZeroDuration(), absl::Hours(1)));
    pollfd events[] = {{child_signals_, POLLIN}, {other, POLLIN}};
    ppoll(events, 2, &timeout, nullptr);
    Reap(SteadyNow());
    return events[1].revents != 0;
  }

  // Lets the group run for a moment, and then stops it for as long. True if the
  // client has gone.
  bool Hinder() {
    constexpr absl::Duration kMoment = absl::Milliseconds(2);
    const absl::Duration pause_at = SteadyNow() + kMoment;
    while (!end_time_ && SteadyNow() < pause_at) {
      if (Sleep(pause_at, socket_)) return true;
    }
    if (end_time_) return false;
    kill(-leader_, SIGSTOP);
    absl::SleepFor(kMoment);
    kill(-leader_, SIGCONT);
    return false;
  }

  void Reap(absl::Duration now) {
    signalfd_siginfo ignored;
    while (read(child_signals_, &ignored, sizeof ignored) > 0) {
    }
    int status = 0;
    rusage usage = {};
    for (pid_t child; (child = wait4(-1, &status, WNOHANG, &usage)) > 0;) {
      if (child != leader_) continue;
      end_time_ = now;
      ending_.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
      ending_.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
      ending_.cpu_time = absl::DurationFromTimeval(usage.ru_utime) +
                         absl::DurationFromTimeval(usage.ru_stime);
      ending_.peak_bytes = int64_t{usage.ru_maxrss} * 1024;
    }
  }

  bool GroupIsGone() const { return end_time_ && kill(-leader_, 0) != 0; }

  bool AwaitGroup(absl::Duration patience) {
    // The exit of a member that is not our child sends no signal.
    constexpr absl::Duration kRecheck = absl::Milliseconds(20);
    const absl::Duration deadline = SteadyNow() + patience;
    while (!GroupIsGone() && SteadyNow() < deadline) {
      Sleep(SteadyNow() + kRecheck, -1);
    }
    return GroupIsGone();
  }

  void EndGroup() {
    for (const int signal : {SIGTERM, SIGKILL}) {
      if (GroupIsGone()) return;
      // A child that has only just been forked has no group of its own yet.
      if (kill(-leader_, signal) != 0 && !end_time_) kill(leader_, signal);
      AwaitGroup(kGrace);
    }
  }

  const int socket_;
  const int child_signals_;
  pid_t leader_ = 0;
  std::optional<absl::Duration> end_time_;
  ProcessResult ending_;
};

}  // namespace

void Supervise(int socket) {
  // Whatever ends the client must leave this process to clean up after it.
  setsid();
  sigset_t signals;
  sigfillset(&signals);
  sigprocmask(SIG_SETMASK, &signals, nullptr);
  // Orphans come here, as a container's first process may never reap them.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  signal(SIGCHLD, SIG_DFL);
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  const int child_signals = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
  void* shared = mmap(nullptr, sizeof(Start), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (child_signals < 0 || shared == MAP_FAILED) _exit(EXIT_FAILURE);

  while (std::optional<Request> request = ReceiveRequest(socket)) {
    SendProcessResult(
        socket, ProcessMonitor(socket, child_signals)
                    .Run(*std::move(request), *static_cast<Start*>(shared)));
  }
  _exit(EXIT_SUCCESS);
}

}  // namespace benchwatch::measure
