// The table `bindings`: which repository each project is bound to.
#ifndef STORAGE_PROJECTS_BINDINGS_H_
#define STORAGE_PROJECTS_BINDINGS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "storage/database/database.h"

namespace benchwatch::storage {

struct Binding {
  int64_t project_id = 0;
  // Ignored when saving.
  std::string project;
  // The name of a [[forge]] table.
  std::string forge;
  int64_t repository_id = 0;
  // These two are as the forge last gave them.
  std::string repository;
  std::string default_branch;
};

absl::StatusOr<std::optional<Binding>> FindBindingOfProject(
    Transaction& transaction, int64_t project_id);
absl::StatusOr<std::optional<Binding>> FindBindingOfRepository(
    Transaction& transaction, const std::string& forge, int64_t repository_id);

// False if the project or the repository has a binding already.
absl::StatusOr<bool> InsertBinding(Transaction& transaction,
                                   const Binding& binding);

// Saves the repository's name and default branch, if it is still bound so.
absl::Status RefreshBinding(Transaction& transaction, const Binding& binding);

absl::Status DeleteBinding(Transaction& transaction, int64_t project_id);

}  // namespace benchwatch::storage

#endif  // STORAGE_PROJECTS_BINDINGS_H_
