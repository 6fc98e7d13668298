#include "clients/ci/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/model/text.h"

namespace benchwatch::ci {
namespace {

std::vector<char*> NullTerminated(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Reads both pipes to their ends, and closes them.
std::array<std::string, 2> ReadBoth(int first, int second) {
  std::array<std::string, 2> texts;
  pollfd pipes[] = {{first, POLLIN}, {second, POLLIN}};
  while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
    if (poll(pipes, 2, -1) < 0) continue;
    for (int i = 0; i < 2; ++i) {
      if (pipes[i].revents == 0) continue;
      char buffer[16384];
      const ssize_t size = read(pipes[i].fd, buffer, sizeof buffer);
      if (size > 0) {
        texts[i].append(buffer, size);
      } else {
        close(std::exchange(pipes[i].fd, -1));
      }
    }
  }
  return texts;
}

}  // namespace

absl::StatusOr<std::string> Capture(std::vector<std::string> words,
                                    std::vector<std::string> environment) {
  int out[2] = {-1, -1};
  int err[2] = {-1, -1};
  int error =
      pipe2(out, O_CLOEXEC) == 0 && pipe2(err, O_CLOEXEC) == 0 ? 0 : errno;
  pid_t child = 0;
  if (error == 0) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err[1], STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null",
                                     O_RDONLY, 0);
    error = posix_spawnp(&child, words[0].c_str(), &actions, nullptr,
                         NullTerminated(words).data(),
                         NullTerminated(environment).data());
    posix_spawn_file_actions_destroy(&actions);
  }
  close(out[1]);
  close(err[1]);
  auto [output, message] = ReadBoth(out[0], err[0]);
  if (error != 0) {
    return absl::NotFoundError(
        absl::StrCat("cannot run ", words[0], ": ", std::strerror(error)));
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (status != 0) {
    return absl::FailedPreconditionError(
        model::ToStorableText(absl::StripAsciiWhitespace(message)));
  }
  return std::string(absl::StripSuffix(output, "\n"));
}

}  // namespace benchwatch::ci
