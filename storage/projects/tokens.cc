#include "storage/projects/tokens.h"

#include "absl/strings/str_cat.h"
#include "core/model/reason.h"
#include "core/model/text.h"
#include "core/model/times.h"

namespace benchwatch::storage {
namespace {

// From the columns id, body and last_use_time.
absl::StatusOr<v1::Token> TokenInRow(const Rows& rows, int row) {
  v1::Token token;
  RETURN_IF_ERROR(rows.at(row, 1).ParseInto(&token));
  token.set_id(rows.at(row, 0).Integer());
  if (const Field used = rows.at(row, 2); !used.is_null()) {
    *token.mutable_last_use_time() = model::ToProto(used.Time());
  }
  return token;
}

}  // namespace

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
      SELECT id, body, last_use_time FROM tokens
      WHERE project_id = $1 AND id >= $2 ORDER BY id LIMIT $3)",
                                     {project_id, from_id, limit}));
  std::vector<v1::Token> tokens(rows.size());
  for (int row = 0; row < rows.size(); ++row) {
    ASSIGN_OR_RETURN(tokens[row], TokenInRow(rows, row));
  }
  return tokens;
}

absl::Status RevokeToken(Transaction& transaction, int64_t project_id,
                         v1::Token token) {
  const int64_t id = token.id();
  token.clear_id();
  token.clear_last_use_time();
  return transaction.Execute(R"(
      UPDATE tokens SET revoked = true, body = $3
      WHERE project_id = $1 AND id = $2)",
                             {project_id, id, token});
}

absl::StatusOr<std::optional<StoredToken>> FindToken(
    Transaction& transaction, const std::string& secret_hash) {
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      SELECT tokens.id, body, last_use_time, project_id, projects.name
      FROM tokens JOIN projects ON projects.id = project_id
      WHERE secret_hash = $1 AND NOT revoked)",
                                                      {secret_hash}));
  if (rows.empty()) return std::nullopt;
  StoredToken held{rows.at(0, 3).Integer(), rows.at(0, 4).Text()};
  ASSIGN_OR_RETURN(held.token, TokenInRow(rows, 0));
  return held;
}

absl::Status RecordTokenUse(Transaction& transaction, const StoredToken& held,
                            absl::Time time) {
  return transaction.Execute(R"(
      UPDATE tokens SET last_use_time = $3
      WHERE (project_id, id) = (
        SELECT project_id, id FROM tokens WHERE project_id = $1 AND id = $2
        FOR NO KEY UPDATE SKIP LOCKED))",
                             {held.project_id, held.token.id(), time});
}

absl::StatusOr<bool> AnyTokenExists(Transaction& transaction) {
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query("SELECT FROM tokens LIMIT 1"));
  return !rows.empty();
}

}  // namespace benchwatch::storage
