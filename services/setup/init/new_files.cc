#include "services/setup/init/new_files.h"

#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/model/status_macros.h"
#include "core/model/text_file.h"

namespace benchwatch::setup {
namespace {

absl::Status CannotWrite(const std::string& path) {
  const bool denied = errno == EACCES || errno == EPERM;
  return absl::InvalidArgumentError(
      absl::StrCat("cannot write ", path, ": ", std::strerror(errno),
                   denied ? "; use sudo, or another --config" : ""));
}

std::optional<gid_t> FindServiceGroup(const std::string& data_dir) {
  if (geteuid() != 0) return std::nullopt;
  struct stat folder = {};
  const passwd* user = stat(data_dir.c_str(), &folder) == 0
                           ? getpwuid(folder.st_uid)
                           : getpwnam("benchwatch");
  if (user == nullptr || user->pw_uid == 0) return std::nullopt;
  return user->pw_gid;
}

}  // namespace

NewFiles::NewFiles(const std::string& data_dir)
    : service_group_(FindServiceGroup(data_dir)) {}

NewFiles::~NewFiles() {
  for (const std::string& path : made_) unlink(path.c_str());
}

absl::Status NewFiles::AddSecret(const std::string& path,
                                 const std::string& secret) {
  if (FileExists(path)) {
    ASSIGN_OR_RETURN(const std::string old, model::ReadTextFile(path));
    if (absl::StripAsciiWhitespace(old) == absl::StripAsciiWhitespace(secret)) {
      return Protect(path);
    }
    return absl::InvalidArgumentError(
        path + " holds another secret; to replace it, delete the file first");
  }
  ASSIGN_OR_RETURN(const std::string draft, WriteBeside(path, secret));
  RETURN_IF_ERROR(Protect(draft));
  // Unlike a rename, this replaces nothing.
  if (link(draft.c_str(), path.c_str()) != 0) return CannotWrite(path);
  unlink(draft.c_str());
  made_.back() = path;
  return absl::OkStatus();
}

absl::Status NewFiles::Protect(const std::string& path) const {
  // A link leads to a file that another program manages, such as certbot.
  if (struct stat file = {};
      lstat(path.c_str(), &file) == 0 && S_ISLNK(file.st_mode)) {
    return absl::OkStatus();
  }
  const bool done = service_group_
                        ? chown(path.c_str(), 0, *service_group_) == 0 &&
                              chmod(path.c_str(), 0640) == 0
                        : chmod(path.c_str(), 0600) == 0;
  return done ? absl::OkStatus() : CannotWrite(path);
}

absl::StatusOr<std::string> NewFiles::AddDraft(const std::string& path,
                                               const std::string& text) {
  ASSIGN_OR_RETURN(std::string draft, WriteBeside(path, text));
  struct stat old = {};
  const bool done = stat(path.c_str(), &old) == 0
                        ? chown(draft.c_str(), old.st_uid, old.st_gid) == 0 &&
                              chmod(draft.c_str(), old.st_mode & 0777) == 0
                        : chmod(draft.c_str(), 0644) == 0;
  if (!done) return CannotWrite(path);
  return draft;
}

absl::StatusOr<std::string> NewFiles::WriteBeside(const std::string& path,
                                                  const std::string& text) {
  std::string draft = path + ".XXXXXX";
  const int file = mkstemp(draft.data());
  if (file < 0) return CannotWrite(path);
  const absl::Cleanup close_file = [file] { close(file); };
  made_.push_back(draft);
  // A short write sets no error of its own.
  errno = ENOSPC;
  if (std::cmp_not_equal(write(file, text.data(), text.size()), text.size()) ||
      fsync(file) != 0) {
    return CannotWrite(path);
  }
  return draft;
}

bool FileExists(const std::string& path) {
  struct stat file = {};
  return lstat(path.c_str(), &file) == 0;
}

}  // namespace benchwatch::setup
