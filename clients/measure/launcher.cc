#include "clients/measure/launcher.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <cerrno>
#include <cstring>
#include <optional>
#include <utility>

#include "absl/memory/memory.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "clients/measure/channel.h"
#include "clients/measure/interrupts.h"
#include "clients/measure/supervisor.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"

namespace benchwatch::measure {
namespace {

absl::Status SystemError(absl::string_view action) {
  return absl::ResourceExhaustedError(
      absl::StrCat("cannot ", action, ": ", std::strerror(errno)));
}

absl::Status StartError(const std::string& program, int error) {
  return absl::InvalidArgumentError(absl::StrCat(
      "cannot run ", model::Quote(program), ": ", std::strerror(error),
      error == ENOENT && absl::StrContains(program, ' ')
          ? "\nThe command is run without a shell. To use one, write: sh -c "
            "'COMMAND'"
          : ""));
}

// The reading end of one of a process's streams.
class OutputPipe {
 public:
  OutputPipe(Stream stream, const Listener& listener)
      : stream_(stream), listener_(listener) {}

  // Returns the writing end.
  absl::StatusOr<Descriptor> Open() {
    // A process that must wait for its reader would be measured waiting.
    constexpr int kCapacity = 1 << 20;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return SystemError("open a pipe");
    fcntl(ends[0], F_SETPIPE_SZ, kCapacity);
    reader_ = Descriptor(ends[0]);
    return Descriptor(ends[1]);
  }

  int descriptor() const { return reader_.get(); }

  // Passes on one piece, and returns its size.
  ssize_t Read() {
    char buffer[65536];
    const ssize_t size = read(reader_.get(), buffer, sizeof buffer);
    if (size == 0) reader_ = Descriptor();
    if (size > 0 && listener_.on_output) {
      listener_.on_output(stream_, absl::string_view(buffer, size));
    }
    return size;
  }

  // Reads what is there now. A daemon that left the group may keep the pipe
  // open for ever.
  void Drain() {
    int left = 0;
    if (ioctl(reader_.get(), FIONREAD, &left) != 0) return;
    for (ssize_t size = 0; left > 0 && (size = Read()) > 0;) left -= size;
  }

 private:
  const Stream stream_;
  const Listener& listener_;
  Descriptor reader_;
};

// Passes output on until the supervisor answers on `socket`.
void PumpOutput(int socket, OutputPipe& out, OutputPipe& err,
                const Listener& listener) {
  constexpr int kTickMilliseconds = 250;
  absl::Time next_tick = absl::InfinitePast();
  while (true) {
    if (Interrupted()) shutdown(socket, SHUT_WR);
    pollfd events[] = {{out.descriptor(), POLLIN},
                       {err.descriptor(), POLLIN},
                       {socket, POLLIN}};
    poll(events, 3, kTickMilliseconds);
    if (events[0].revents != 0) out.Read();
    if (events[1].revents != 0) err.Read();
    if (events[2].revents != 0) break;
    if (listener.on_tick && absl::Now() >= next_tick) {
      listener.on_tick();
      next_tick = absl::Now() + absl::Milliseconds(kTickMilliseconds);
    }
  }
  out.Drain();
  err.Drain();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Launcher>> Launcher::Start() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    return SystemError("open a socket");
  }
  Descriptor ours(ends[0]);
  const Descriptor theirs(ends[1]);
  const pid_t supervisor = fork();
  if (supervisor < 0) return SystemError("start a process");
  if (supervisor == 0) {
    ours = Descriptor();
    Supervise(theirs.get());
  }
  return absl::WrapUnique(new Launcher(supervisor, std::move(ours)));
}

Launcher::Launcher(pid_t supervisor, Descriptor socket)
    : supervisor_(supervisor), socket_(std::move(socket)) {}

Launcher::~Launcher() {
  shutdown(socket_.get(), SHUT_WR);
  waitpid(supervisor_, nullptr, 0);
}

absl::StatusOr<ProcessResult> Launcher::Run(const Process& process,
                                            const Listener& listener) {
  if (process.words.empty()) {
    return absl::InvalidArgumentError("no command was given");
  }
  OutputPipe out(Stream::kOut, listener);
  OutputPipe err(Stream::kErr, listener);
  Request request = {.process = process};
  ASSIGN_OR_RETURN(request.out, out.Open());
  ASSIGN_OR_RETURN(request.err, err.Open());
  std::optional<ProcessResult> ending;
  if (!Interrupted() && SendRequest(socket_.get(), request)) {
    PumpOutput(socket_.get(), out, err, listener);
    ending = ReceiveProcessResult(socket_.get());
  }
  if (Interrupted()) return absl::CancelledError("interrupted");
  if (!ending) {
    return absl::AbortedError(
        "the process that runs the command has died; check whether the system "
        "killed it for lack of memory");
  }
  if (ending->start_error != 0) {
    return StartError(process.words.front(), ending->start_error);
  }
  return *ending;
}

}  // namespace benchwatch::measure
