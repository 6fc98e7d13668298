#include "storage/embedded/embedded_postgres.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <iterator>
#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/memory/memory.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "storage/database/database.h"
#include "storage/embedded/postgres_programs.h"

namespace benchwatch::storage {
namespace {

namespace fs = std::filesystem;

// The descriptor of their home folder in all of PostgreSQL's processes.
constexpr int kInheritedHome = 9;
constexpr int kSocketPort = 5432;
constexpr char kOwnDescriptors[] = "/proc/self/fd";
constexpr absl::Duration kPollInterval = absl::Milliseconds(20);

absl::Status SystemError(const std::string& action, const fs::path& path,
                         int error = errno) {
  return absl::FailedPreconditionError(
      absl::StrCat("cannot ", action, " ", path.string(), ": ",
                   std::generic_category().message(error)));
}

// The last `max_bytes` of a file; empty if there is none.
std::string ReadEnd(const fs::path& path, std::streamoff max_bytes) {
  std::ifstream file(path, std::ios::ate);
  file.seekg(std::max<std::streamoff>(0, file.tellg() - max_bytes));
  const std::string text(std::istreambuf_iterator<char>(file), {});
  return std::string(absl::StripAsciiWhitespace(text));
}

}  // namespace

EmbeddedPostgres::EmbeddedPostgres(fs::path data_dir, int tcp_port)
    : data_dir_(std::move(data_dir)),
      home_(data_dir_ / "postgres"),
      tcp_port_(tcp_port) {}

absl::StatusOr<std::unique_ptr<EmbeddedPostgres>> EmbeddedPostgres::Start(
    const fs::path& data_dir, int tcp_port) {
  auto postgres =
      absl::WrapUnique(new EmbeddedPostgres(fs::absolute(data_dir), tcp_port));
  RETURN_IF_ERROR(postgres->ClaimFolder());
  const std::string version = ReadEnd(postgres->home_ / "data/PG_VERSION", 16);
  ASSIGN_OR_RETURN(postgres->programs_, FindPostgresPrograms(version));
  if (version.empty()) RETURN_IF_ERROR(postgres->Initialize());
  RETURN_IF_ERROR(postgres->Launch());
  return postgres;
}

EmbeddedPostgres::~EmbeddedPostgres() {
  if (postmaster_ > 0) {
    kill(postmaster_, SIGINT);  // A fast, clean shutdown.
    waitpid(postmaster_, nullptr, 0);
  }
  if (home_descriptor_ >= 0) close(home_descriptor_);
  if (lock_ >= 0) close(lock_);
}

std::string EmbeddedPostgres::Url(const std::string& database) const {
  return absl::StrCat("user=benchwatch port=", kSocketPort,
                      " dbname=", database, " host='",
                      absl::StrReplaceAll(ReachableHome(home_descriptor_),
                                          {{"\\", "\\\\"}, {"'", "\\'"}}),
                      "'");
}

// A path through a descriptor works where the folders above are closed to
// PostgreSQL's user, as root's home is, and is short enough for a socket.
std::string EmbeddedPostgres::ReachableHome(int descriptor) const {
  if (access(kOwnDescriptors, F_OK) != 0) return home_;
  return absl::StrCat(kOwnDescriptors, "/", descriptor);
}

absl::Status EmbeddedPostgres::ClaimFolder() {
  std::error_code error;
  fs::create_directories(data_dir_, error);
  if (error) return SystemError("create", data_dir_, error.value());
  lock_ =
      open((data_dir_ / "lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600);
  if (lock_ < 0) return SystemError("write in", data_dir_);
  if (flock(lock_, LOCK_EX | LOCK_NB) != 0) {
    return absl::FailedPreconditionError(
        absl::StrCat("another benchwatchd is using ", data_dir_.string(),
                     "; stop it, or choose another --data-dir"));
  }

  if (mkdir(home_.c_str(), 0700) != 0 && errno != EEXIST) {
    return SystemError("create", home_);
  }
  home_descriptor_ = open(home_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  struct stat owner{};
  if (home_descriptor_ < 0 || fstat(home_descriptor_, &owner) != 0) {
    return SystemError("open", home_);
  }
  user_ = owner.st_uid;
  group_ = owner.st_gid;
  if (user_ != 0) return absl::OkStatus();
  const passwd* account = getpwnam("postgres");
  if (account == nullptr) account = getpwnam("nobody");
  if (account == nullptr) {
    return absl::FailedPreconditionError(
        "PostgreSQL does not run as root, and there is no user `postgres`; run "
        "benchwatchd as another user");
  }
  user_ = account->pw_uid;
  group_ = account->pw_gid;
  if (fchown(home_descriptor_, user_, group_) != 0) {
    return SystemError("hand over", home_);
  }
  return absl::OkStatus();
}

// Builds the database beside its place, so that a kill leaves no half of one.
absl::Status EmbeddedPostgres::Initialize() {
  ASSIGN_OR_RETURN(const int guard, WaitForEarlierProcesses());
  const absl::Cleanup release = [guard] { close(guard); };
  std::error_code error;
  fs::remove_all(home_ / "new", error);
  ASSIGN_OR_RETURN(
      const pid_t child,
      Spawn({programs_ / "initdb", "--pgdata",
             ReachableHome(kInheritedHome) + "/new", "--username=benchwatch",
             "--auth-local=trust", "--auth-host=scram-sha-256",
             "--encoding=UTF8", "--locale=C", "--data-checksums"},
            guard));
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0) {
    return Failure("could not be created");
  }
  fs::rename(home_ / "new", home_ / "data", error);
  if (error) return SystemError("create", home_ / "data", error.value());
  if (fsync(home_descriptor_) != 0) return SystemError("write", home_);
  return absl::OkStatus();
}

// Call it with the guard, which proves that our earlier processes are gone.
absl::Status EmbeddedPostgres::PrepareSocket(int port) const {
  const std::string socket = absl::StrCat(".s.PGSQL.", port);
  // PostgreSQL would trust the process id in these files, which after a kill
  // may be anyone's.
  const fs::path pid_file = home_ / "data/postmaster.pid";
  if (absl::StrContains(ReadEnd(pid_file, 4096), kOwnDescriptors)) {
    unlink(pid_file.c_str());
    unlink((home_ / (socket + ".lock")).c_str());
  }
  if (port == kSocketPort) return absl::OkStatus();
  // The socket is named after the port. Scripts find it under its usual name.
  const fs::path usual = home_ / absl::StrCat(".s.PGSQL.", kSocketPort);
  unlink(usual.c_str());
  if (symlink(socket.c_str(), usual.c_str()) != 0)
    return SystemError("create", usual);
  return absl::OkStatus();
}

absl::Status EmbeddedPostgres::Launch() {
  ASSIGN_OR_RETURN(const int guard, WaitForEarlierProcesses());
  const absl::Cleanup release = [guard] { close(guard); };
  const int port = tcp_port_ == 0 ? kSocketPort : tcp_port_;
  RETURN_IF_ERROR(PrepareSocket(port));
  const std::string home = ReachableHome(kInheritedHome);
  ASSIGN_OR_RETURN(postmaster_,
                   Spawn({programs_ / "postgres", "-D", home + "/data", "-p",
                          absl::StrCat(port), "-k", "\"" + home + "\"", "-c",
                          tcp_port_ == 0 ? "listen_addresses="
                                         : "listen_addresses=127.0.0.1"},
                         guard));
  // Recovery after a crash takes as long as it takes.
  Database probe(Url(), 1);
  while (!probe.Ping().ok()) {
    if (!IsRunning()) return Failure("did not start");
    absl::SleepFor(kPollInterval);
  }
  return absl::OkStatus();
}

bool EmbeddedPostgres::IsRunning() {
  if (postmaster_ > 0 && waitpid(postmaster_, nullptr, WNOHANG) != 0) {
    postmaster_ = -1;
  }
  return postmaster_ > 0;
}

absl::StatusOr<int> EmbeddedPostgres::WaitForEarlierProcesses() const {
  const int guard = open(home_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (guard < 0) return SystemError("open", home_);
  const absl::Time deadline = absl::Now() + absl::Minutes(2);
  while (flock(guard, LOCK_EX | LOCK_NB) != 0) {
    if (absl::Now() > deadline) {
      close(guard);
      return Failure(
          "of an earlier server is still shutting down, so try again in a "
          "moment");
    }
    absl::SleepFor(kPollInterval);
  }
  return guard;
}

absl::StatusOr<pid_t> EmbeddedPostgres::Spawn(std::vector<std::string> words,
                                              int guard) const {
  const fs::path log_path = data_dir_ / "postgres.log";
  const int log =
      open(log_path.c_str(), O_CREAT | O_WRONLY | O_APPEND | O_CLOEXEC, 0600);
  if (log < 0) return SystemError("write", log_path);
  const absl::Cleanup close_log = [log] { close(log); };
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  char path[] = "PATH=/usr/bin:/bin";
  char* const environment[] = {path, nullptr};
  sigset_t no_signals;
  sigemptyset(&no_signals);
  const pid_t parent = getpid();

  const pid_t child = fork();
  if (child < 0) return SystemError("start", words.front());
  if (child > 0) return child;
  // Its own session keeps Ctrl-C from it until the server has finished its
  // work.
  const bool ready =
      setsid() >= 0 && sigprocmask(SIG_SETMASK, &no_signals, nullptr) == 0 &&
      dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0 &&
      dup2(guard, kInheritedHome) >= 0 &&
      fcntl(kInheritedHome, F_SETFD, 0) == 0 && chdir("/") == 0 &&
      (geteuid() != 0 || (setgroups(0, nullptr) == 0 && setgid(group_) == 0 &&
                          setuid(user_) == 0)) &&
      prctl(PR_SET_PDEATHSIG, SIGINT) == 0 && getppid() == parent;
  if (ready) execve(arguments.front(), arguments.data(), environment);
  constexpr char kMessage[] = "its user cannot run PostgreSQL's programs\n";
  _exit(write(STDERR_FILENO, kMessage, sizeof kMessage - 1) < 0 ? 126 : 127);
}

absl::Status EmbeddedPostgres::Failure(const std::string& what) const {
  const fs::path log = data_dir_ / "postgres.log";
  return absl::FailedPreconditionError(
      absl::StrCat("the embedded database ", what, "; ", log.string(),
                   " ends: ", ReadEnd(log, 600)));
}

}  // namespace benchwatch::storage
