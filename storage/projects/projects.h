// The table `projects`.
#ifndef STORAGE_PROJECTS_PROJECTS_H_
#define STORAGE_PROJECTS_PROJECTS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "storage/database/database.h"

namespace benchwatch::storage {

struct Project {
  int64_t id = 0;
  std::string name;
  // As of the last analysis. The project's index has the present one.
  std::string default_branch;
  // Raised by any change that alters how stored runs are judged.
  int64_t settings_version = 0;
  bool is_public = false;
  // Raised when runs are deleted.
  int64_t removal_count = 0;
};

// Rises with any change to a stored run or to the policy, but not with new
// runs.
inline int64_t DataVersion(const Project& project) {
  return project.settings_version + project.removal_count;
}

// How a transaction holds a project until it ends.
enum class ProjectLock {
  kNone,
  // For any write: nothing of the project is deleted or renamed meanwhile.
  kShared,
  // For deleting and renaming: there is no other write meanwhile.
  kExclusive,
};

// NotFound if there is none; InvalidArgument if there could be none.
absl::StatusOr<Project> FindProject(Transaction& transaction,
                                    absl::string_view name,
                                    ProjectLock lock = ProjectLock::kNone);

// It takes ProjectLock::kShared.
absl::StatusOr<Project> FindOrCreateProject(Transaction& transaction,
                                            absl::string_view name);

// In order of their names. With `own`, only that one and the public ones.
absl::StatusOr<std::vector<Project>> ListProjects(
    Transaction& transaction, const std::optional<std::string>& own,
    int64_t offset, int limit);

// Keeps what the runs say, for lists of projects and for the views.
absl::Status SaveDefaultBranch(Transaction& transaction, int64_t project_id,
                               const std::string& branch);

// AlreadyExists if another project has that name.
absl::Status SetProjectName(Transaction& transaction, int64_t project_id,
                            const std::string& name);

absl::Status SetPublic(Transaction& transaction, int64_t project_id,
                       bool is_public);

absl::Status RaiseSettingsVersion(Transaction& transaction, int64_t project_id);

}  // namespace benchwatch::storage

#endif  // STORAGE_PROJECTS_PROJECTS_H_
