// The table `tokens`.
#ifndef STORAGE_PROJECTS_TOKENS_H_
#define STORAGE_PROJECTS_TOKENS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "benchwatch/v1/token.pb.h"
#include "storage/database/database.h"

namespace benchwatch::storage {

// Sets the token's id. AlreadyExists if one that is not revoked has its name.
absl::Status InsertToken(Transaction& transaction, int64_t project_id,
                         const std::string& secret_hash, v1::Token* token);

// Those with `from_id` or a later one, oldest first.
absl::StatusOr<std::vector<v1::Token>> ListTokens(Transaction& transaction,
                                                  int64_t project_id,
                                                  int64_t from_id, int limit);

// Stores the token's time of revocation.
absl::Status RevokeToken(Transaction& transaction, int64_t project_id,
                         v1::Token token);

struct StoredToken {
  int64_t project_id = 0;
  std::string project;
  v1::Token token;
};

// Nothing if there is no such token, or it is revoked.
absl::StatusOr<std::optional<StoredToken>> FindToken(
    Transaction& transaction, const std::string& secret_hash);

// Does nothing while another transaction is changing the token.
absl::Status RecordTokenUse(Transaction& transaction, const StoredToken& held,
                            absl::Time time);

// Whether any project has ever had one.
absl::StatusOr<bool> AnyTokenExists(Transaction& transaction);

}  // namespace benchwatch::storage

#endif  // STORAGE_PROJECTS_TOKENS_H_
