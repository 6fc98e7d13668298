#include "storage/migrate.h"

#include <iterator>

#include "absl/strings/str_cat.h"

namespace benchwatch::storage {
namespace {

struct Migration {
  const char* name;
  const char* sql;
};

constexpr Migration kMigrations[] = {
#include "generated/migrations.inc"
};

}  // namespace

absl::Status Migrate(Database& database) {
  return database.Write([](Transaction& transaction) -> absl::Status {
    RETURN_IF_ERROR(transaction.Execute("SET LOCAL statement_timeout = 0"));
    RETURN_IF_ERROR(transaction.Hold(Lock::kMigration, 0));
    ASSIGN_OR_RETURN(const Rows state, transaction.Query(R"(
        CREATE TABLE IF NOT EXISTS migrations (
          version integer PRIMARY KEY,
          name text NOT NULL,
          apply_time timestamptz NOT NULL DEFAULT now());
        SELECT max(version), current_setting('server_encoding')
        FROM migrations)"));
    if (const std::string encoding = state.at(0, 1).Text();
        encoding != "UTF8") {
      return absl::FailedPreconditionError(
          absl::StrCat("the database's encoding is ", encoding,
                       "; create it with ENCODING 'UTF8'"));
    }
    const int64_t applied = state.at(0, 0).Integer();
    const int64_t known = std::ssize(kMigrations);
    if (applied > known) {
      return absl::FailedPreconditionError(absl::StrCat(
          "the database has schema version ", applied,
          " and this server knows only ", known, "; upgrade benchwatchd"));
    }
    for (int64_t index = applied; index < known; ++index) {
      const Migration& migration = kMigrations[index];
      RETURN_IF_ERROR(At(migration.name, transaction.Execute(migration.sql)));
      RETURN_IF_ERROR(transaction.Execute(
          "INSERT INTO migrations (version, name) VALUES ($1, $2)",
          {index + 1, migration.name}));
    }
    return absl::OkStatus();
  });
}

}  // namespace benchwatch::storage
