#include "storage/tokens.h"

#include "absl/strings/str_cat.h"
#include "core/model/reason.h"
#include "core/model/text.h"

namespace benchwatch::storage {

absl::Status InsertToken(Transaction& transaction, int64_t project_id,
                         const std::string& secret_hash, v1::Token* token) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query(R"(
      INSERT INTO tokens (project_id, name, secret_hash, body)
      VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING RETURNING id)",
                        {project_id, token->name(), secret_hash, *token}));
  if (rows.empty()) {
    return model::WithReason(
        absl::AlreadyExistsError(absl::StrCat(
            "the project has a token named ", model::Quote(token->name()),
            "; revoke it, or choose another name")),
        "TOKEN_NAME_TAKEN");
  }
  token->set_id(rows.at(0, 0).Integer());
  return absl::OkStatus();
}

absl::StatusOr<std::vector<v1::Token>> ListTokens(Transaction& transaction,
                                                  int64_t project_id,
                                                  int64_t from_id, int limit) {
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query(R"(
      SELECT id, body FROM tokens WHERE project_id = $1 AND id >= $2
      ORDER BY id LIMIT $3)",
                                     {project_id, from_id, limit}));
  ASSIGN_OR_RETURN(std::vector<v1::Token> tokens, rows.Messages<v1::Token>(1));
  for (int row = 0; row < rows.size(); ++row) {
    tokens[row].set_id(rows.at(row, 0).Integer());
  }
  return tokens;
}

absl::Status RevokeToken(Transaction& transaction, int64_t project_id,
                         v1::Token token) {
  const int64_t id = token.id();
  token.clear_id();
  return transaction.Execute(R"(
      UPDATE tokens SET revoked = true, body = $3
      WHERE project_id = $1 AND id = $2)",
                             {project_id, id, token});
}

absl::StatusOr<std::optional<HeldToken>> FindToken(
    Transaction& transaction, const std::string& secret_hash) {
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      SELECT projects.name, tokens.id, body
      FROM tokens JOIN projects ON projects.id = project_id
      WHERE secret_hash = $1 AND NOT revoked)",
                                                      {secret_hash}));
  if (rows.empty()) return std::nullopt;
  HeldToken held{rows.at(0, 0).Text()};
  RETURN_IF_ERROR(rows.at(0, 2).ParseInto(&held.token));
  held.token.set_id(rows.at(0, 1).Integer());
  return held;
}

absl::StatusOr<bool> AnyTokenExists(Transaction& transaction) {
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query("SELECT FROM tokens LIMIT 1"));
  return !rows.empty();
}

}  // namespace benchwatch::storage
