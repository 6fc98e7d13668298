// The files that `benchwatchd init` writes, all or none.
#ifndef SERVICES_SETUP_INIT_NEW_FILES_H_
#define SERVICES_SETUP_INIT_NEW_FILES_H_

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace benchwatch::setup {

// Removes the files that it made, unless Keep is called.
class NewFiles {
 public:
  // If root runs this, the group of the service's user may read the secrets.
  // That user is the owner of `data_dir`, or else the package's.
  explicit NewFiles(const std::string& data_dir);
  NewFiles(const NewFiles&) = delete;
  NewFiles& operator=(const NewFiles&) = delete;
  ~NewFiles();

  // Creates the file. If one is there, it must already hold `secret`, apart
  // from the space around it.
  absl::Status AddSecret(const std::string& path, const std::string& secret);
  // Gives a secret that someone else put there the same owner and mode.
  absl::Status Protect(const std::string& path) const;

  // Writes a file beside `path`, to be renamed to it, and returns its name. It
  // has the owner and the mode of `path`, or is public if there is none yet.
  absl::StatusOr<std::string> AddDraft(const std::string& path,
                                       const std::string& text);

  void Keep() { made_.clear(); }

 private:
  absl::StatusOr<std::string> WriteBeside(const std::string& path,
                                          const std::string& text);

  std::optional<gid_t> service_group_;
  std::vector<std::string> made_;
};

bool FileExists(const std::string& path);

}  // namespace benchwatch::setup

#endif  // SERVICES_SETUP_INIT_NEW_FILES_H_
