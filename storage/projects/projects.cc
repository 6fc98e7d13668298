#include "storage/projects/projects.h"

#include "absl/strings/str_cat.h"
#include "core/model/reason.h"
#include "core/model/text.h"
#include "core/model/validate.h"

namespace benchwatch::storage {
namespace {

absl::StatusOr<std::vector<Project>> SelectProjects(
    Transaction& transaction, absl::string_view clauses,
    absl::Span<const Value> parameters) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query(
          absl::StrCat(
              "SELECT id, name, coalesce(default_branch, 'main'),"
              " settings_version, is_public, removal_count FROM projects ",
              clauses),
          parameters));
  std::vector<Project> projects;
  projects.reserve(rows.size());
  for (int row = 0; row < rows.size(); ++row) {
    projects.push_back({rows.at(row, 0).Integer(), rows.at(row, 1).Text(),
                        rows.at(row, 2).Text(), rows.at(row, 3).Integer(),
                        rows.at(row, 4).Boolean(), rows.at(row, 5).Integer()});
  }
  return projects;
}

}  // namespace

absl::StatusOr<Project> FindProject(Transaction& transaction,
                                    absl::string_view name, ProjectLock lock) {
  RETURN_IF_ERROR(model::ValidateProjectName(name));
  const std::string clauses = absl::StrCat(
      "WHERE name = $1", lock == ProjectLock::kShared      ? " FOR KEY SHARE"
                         : lock == ProjectLock::kExclusive ? " FOR UPDATE"
                                                           : "");
  ASSIGN_OR_RETURN(const std::vector<Project> found,
                   SelectProjects(transaction, clauses, {name}));
  if (found.empty()) {
    return model::WithReason(
        absl::NotFoundError(
            absl::StrCat("there is no project ", model::Quote(name),
                         "; check the name, or create it by submitting a run")),
        "PROJECT_NOT_FOUND");
  }
  return found.front();
}

absl::StatusOr<Project> FindOrCreateProject(Transaction& transaction,
                                            absl::string_view name) {
  absl::StatusOr<Project> project =
      FindProject(transaction, name, ProjectLock::kShared);
  if (!absl::IsNotFound(project.status())) return project;
  RETURN_IF_ERROR(transaction.Execute(
      "INSERT INTO projects (name) VALUES ($1) ON CONFLICT DO NOTHING",
      {name}));
  return FindProject(transaction, name, ProjectLock::kShared);
}

absl::StatusOr<std::vector<Project>> ListProjects(
    Transaction& transaction, const std::optional<std::string>& own,
    int64_t offset, int limit) {
  return SelectProjects(transaction,
                        "WHERE $1::text IS NULL OR name = $1 OR is_public"
                        " ORDER BY name OFFSET $2 LIMIT $3",
                        {own, offset, limit});
}

absl::Status SaveDefaultBranch(Transaction& transaction, int64_t project_id,
                               const std::string& branch) {
  return transaction.Execute(
      "UPDATE projects SET default_branch = $2"
      " WHERE id = $1 AND default_branch IS DISTINCT FROM $2",
      {project_id, branch});
}

absl::Status SetProjectName(Transaction& transaction, int64_t project_id,
                            const std::string& name) {
  const absl::Status taken = FindProject(transaction, name).status();
  if (taken.ok()) {
    return model::WithReason(
        absl::AlreadyExistsError(
            absl::StrCat("there is a project ", model::Quote(name),
                         " already; delete it, or choose another name")),
        "PROJECT_NAME_TAKEN");
  }
  if (!absl::IsNotFound(taken)) RETURN_IF_ERROR(taken);
  return transaction.Execute("UPDATE projects SET name = $2 WHERE id = $1",
                             {project_id, name});
}

absl::Status SetPublic(Transaction& transaction, int64_t project_id,
                       bool is_public) {
  return transaction.Execute("UPDATE projects SET is_public = $2 WHERE id = $1",
                             {project_id, is_public});
}

absl::Status RaiseSettingsVersion(Transaction& transaction,
                                  int64_t project_id) {
  return transaction.Execute(
      "UPDATE projects SET settings_version = settings_version + 1"
      " WHERE id = $1",
      {project_id});
}

}  // namespace benchwatch::storage
