// The table `projects`.
#ifndef STORAGE_PROJECTS_H_
#define STORAGE_PROJECTS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "benchwatch/v1/run.pb.h"
#include "storage/database.h"

namespace benchwatch::storage {

struct Project {
  int64_t id = 0;
  std::string name;
  std::string default_branch;
  // Raised by any change that alters how stored runs are judged.
  int64_t settings_version = 0;
  bool is_public = false;

  std::string BranchOrDefault(const std::string& branch) const {
    return branch.empty() ? default_branch : branch;
  }
};

// NotFound if there is none; InvalidArgument if there could be none.
absl::StatusOr<Project> FindProject(Transaction& transaction,
                                    absl::string_view name);

absl::StatusOr<Project> FindOrCreateProject(Transaction& transaction,
                                            absl::string_view name);

// In order of their names. With `own`, only that one and the public ones.
absl::StatusOr<std::vector<Project>> ListProjects(
    Transaction& transaction, const std::optional<std::string>& own,
    int64_t offset, int limit);

// Takes the default branch from a run that names it. Once it is known, only a
// run on the new default branch that `may_overrule` changes it. True if it was
// taken.
absl::StatusOr<bool> LearnDefaultBranch(Transaction& transaction,
                                        const Project& project,
                                        const v1::Run& run, bool may_overrule);

absl::Status SetPublic(Transaction& transaction, int64_t project_id,
                       bool is_public);

absl::Status RaiseSettingsVersion(Transaction& transaction, int64_t project_id);

}  // namespace benchwatch::storage

#endif  // STORAGE_PROJECTS_H_
