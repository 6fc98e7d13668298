// A private PostgreSQL, for a server that was given no database.
#ifndef STORAGE_EMBEDDED_EMBEDDED_POSTGRES_H_
#define STORAGE_EMBEDDED_EMBEDDED_POSTGRES_H_

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace benchwatch::storage {

// Owns a PostgreSQL that listens on a socket in its own folder, and that
// shuts down when this process ends, even by SIGKILL. Under root it runs as the
// user `postgres`. Use it from one thread only, which must outlive it.
class EmbeddedPostgres {
 public:
  // Creates `data_dir` and the database on first use, and returns once it takes
  // connections. FailedPrecondition if another server uses the folder. With a
  // `tcp_port`, roles that have a password can also connect on 127.0.0.1; the
  // server's own role has none.
  static absl::StatusOr<std::unique_ptr<EmbeddedPostgres>> Start(
      const std::filesystem::path& data_dir, int tcp_port = 0);

  EmbeddedPostgres(const EmbeddedPostgres&) = delete;
  EmbeddedPostgres& operator=(const EmbeddedPostgres&) = delete;
  ~EmbeddedPostgres();

  // A connection string that holds within this process.
  std::string Url(const std::string& database = "postgres") const;

  bool IsRunning();
  // For when it is no longer running.
  absl::Status Launch();

 private:
  EmbeddedPostgres(std::filesystem::path data_dir, int tcp_port);

  absl::Status ClaimFolder();
  absl::Status Initialize();
  absl::Status PrepareSocket(int port) const;
  // Returns a descriptor that holds a lock until all its copies are closed.
  absl::StatusOr<int> WaitForEarlierProcesses() const;
  absl::StatusOr<pid_t> Spawn(std::vector<std::string> words, int guard) const;
  std::string ReachableHome(int descriptor) const;
  absl::Status Failure(const std::string& what) const;

  const std::filesystem::path data_dir_;
  // Belongs to PostgreSQL's user, and holds its data and its socket.
  const std::filesystem::path home_;
  const int tcp_port_;
  std::filesystem::path programs_;
  uid_t user_ = 0;
  gid_t group_ = 0;
  int lock_ = -1;
  int home_descriptor_ = -1;
  pid_t postmaster_ = -1;
};

}  // namespace benchwatch::storage

#endif  // STORAGE_EMBEDDED_EMBEDDED_POSTGRES_H_
