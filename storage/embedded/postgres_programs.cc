#include "storage/embedded/postgres_programs.h"

#include <unistd.h>

#include <cstdlib>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace benchwatch::storage {
namespace {

std::vector<std::string> CandidateFolders(const std::string& major_version) {
  if (const char* chosen = std::getenv("BENCHWATCH_POSTGRES_BIN")) {
    return {chosen};
  }
  constexpr int kOldestVersion = 13;
  std::vector<std::string> folders;
  for (int version = 99; version >= kOldestVersion; --version) {
    if (major_version.empty() || major_version == absl::StrCat(version)) {
      folders.push_back(absl::StrCat("/usr/lib/postgresql/", version, "/bin"));
      folders.push_back(absl::StrCat("/usr/pgsql-", version, "/bin"));
    }
  }
  if (const char* path = std::getenv("PATH")) {
    for (const auto folder : absl::StrSplit(path, ':', absl::SkipEmpty())) {
      folders.emplace_back(folder);
    }
  }
  return folders;
}

}  // namespace

absl::StatusOr<std::filesystem::path> FindPostgresPrograms(
    const std::string& major_version) {
  for (const std::string& folder : CandidateFolders(major_version)) {
    if (access((folder + "/postgres").c_str(), X_OK) == 0 &&
        access((folder + "/initdb").c_str(), X_OK) == 0) {
      return std::filesystem::absolute(folder);
    }
  }
  const std::string package =
      major_version.empty() ? "postgresql" : "postgresql-" + major_version;
  return absl::FailedPreconditionError(absl::StrCat(
      "the embedded database needs PostgreSQL's server programs: install the "
      "package ",
      package,
      ", set BENCHWATCH_POSTGRES_BIN to their folder, or use --database"));
}

}  // namespace benchwatch::storage
