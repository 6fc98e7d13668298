#include "api/client/saved_runs.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/model/digest.h"
#include "core/model/json.h"

namespace benchwatch::client {
namespace {

std::error_code WriteDurably(const std::string& path, const std::string& text) {
  std::FILE* file = std::fopen(path.c_str(), "wx");
  if (file == nullptr) return {errno, std::generic_category()};
  const bool written =
      std::fwrite(text.data(), 1, text.size(), file) == text.size() &&
      std::fflush(file) == 0 && fsync(fileno(file)) == 0;
  const int error = written ? 0 : errno;
  std::fclose(file);
  return {error, std::generic_category()};
}

}  // namespace

// Revisions and request ids are any text, and must not steer the path.
std::string SavedFileName(const v1::Run& run) {
  std::string commit = run.commit().substr(0, 10);
  for (char& c : commit) {
    if (!absl::ascii_isalnum(c)) c = '_';
  }
  return absl::StrCat(
      commit, "-",
      model::Digest().AddText(run.request_id()).Finish().substr(0, 16),
      ".json");
}

absl::StatusOr<std::string> SaveRun(const v1::Run& run,
                                    const std::string& folder) {
  namespace fs = std::filesystem;
  v1::Results results;
  results.set_format("benchwatch");
  *results.add_runs() = run;
  const std::string name = SavedFileName(run);
  const fs::path path = fs::path(folder) / name;
  // Hidden, so that a reader of the folder passes it by.
  const fs::path draft = fs::path(folder) / absl::StrCat(".", name, getpid());

  std::error_code error;
  std::error_code ignored;
  fs::create_directories(folder, error);
  fs::remove(draft, ignored);
  if (!error) error = WriteDurably(draft, model::ToJson(results) + "\n");
  if (!error) fs::rename(draft, path, error);
  if (!error) return path.string();
  fs::remove(draft, ignored);
  return absl::InvalidArgumentError(
      absl::StrCat("cannot save the run in ", folder, ": ", error.message()));
}

}  // namespace benchwatch::client
