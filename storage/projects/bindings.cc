#include "storage/projects/bindings.h"

#include "absl/strings/str_cat.h"

namespace benchwatch::storage {
namespace {

absl::StatusOr<std::optional<Binding>> SelectBinding(
    Transaction& transaction, absl::string_view condition,
    absl::Span<const Value> parameters) {
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(absl::StrCat(R"(
      SELECT project_id, name, forge, repository_id, repository, bindings.default_branch
      FROM bindings JOIN projects ON id = project_id WHERE )",
                                                                   condition),
                                                      parameters));
  if (rows.empty()) return std::nullopt;
  return Binding{.project_id = rows.at(0, 0).Integer(),
                 .project = rows.at(0, 1).Text(),
                 .forge = rows.at(0, 2).Text(),
                 .repository_id = rows.at(0, 3).Integer(),
                 .repository = rows.at(0, 4).Text(),
                 .default_branch = rows.at(0, 5).Text()};
}

}  // namespace

absl::StatusOr<std::optional<Binding>> FindBindingOfProject(
    Transaction& transaction, int64_t project_id) {
  return SelectBinding(transaction, "project_id = $1", {project_id});
}

absl::StatusOr<std::optional<Binding>> FindBindingOfRepository(
    Transaction& transaction, const std::string& forge, int64_t repository_id) {
  return SelectBinding(transaction, "forge = $1 AND repository_id = $2",
                       {forge, repository_id});
}

absl::StatusOr<bool> InsertBinding(Transaction& transaction,
                                   const Binding& binding) {
  ASSIGN_OR_RETURN(const Rows inserted,
                   transaction.Query(R"(
      INSERT INTO bindings VALUES ($1, $2, $3, $4, $5)
      ON CONFLICT DO NOTHING RETURNING 1)",
                                     {binding.project_id, binding.forge,
                                      binding.repository_id, binding.repository,
                                      binding.default_branch}));
  return !inserted.empty();
}

absl::Status RefreshBinding(Transaction& transaction, const Binding& binding) {
  return transaction.Execute(
      R"(
      UPDATE bindings SET repository = $4, default_branch = $5
      WHERE project_id = $1 AND forge = $2 AND repository_id = $3)",
      {binding.project_id, binding.forge, binding.repository_id,
       binding.repository, binding.default_branch});
}

absl::Status DeleteBinding(Transaction& transaction, int64_t project_id) {
  return transaction.Execute("DELETE FROM bindings WHERE project_id = $1",
                             {project_id});
}

}  // namespace benchwatch::storage
