#include "storage/migrations/migrate.h"

#include <iterator>

#include "absl/strings/str_cat.h"
#include "storage/migrations/convert_points.h"

namespace benchwatch::storage {
namespace {

struct Migration {
  const char* name;
  const char* sql;
};

constexpr Migration kMigrations[] = {
#include "generated/migrations.inc"
};

// No later script runs until this one's points are converted.
constexpr int kBlocksVersion = 11;

// Takes the lock of migrations, and returns the schema's version.
absl::StatusOr<int64_t> LockSchema(Transaction& transaction) {
  RETURN_IF_ERROR(transaction.Execute("SET LOCAL statement_timeout = 0"));
  RETURN_IF_ERROR(transaction.Hold(Lock::kMigration, 0));
  ASSIGN_OR_RETURN(const Rows state, transaction.Query(R"(
        CREATE TABLE IF NOT EXISTS migrations (
          version integer PRIMARY KEY,
          name text NOT NULL,
          apply_time timestamptz NOT NULL DEFAULT now());
        SELECT max(version), current_setting('server_encoding')
        FROM migrations)"));
  if (const std::string encoding = state.at(0, 1).Text(); encoding != "UTF8") {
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
  return applied;
}

struct MigrationStep {
  bool is_last = false;
  int64_t runs_left = 0;
};

// Does one transaction's share of the work.
absl::StatusOr<MigrationStep> MigrateFurther(Transaction& transaction) {
  ASSIGN_OR_RETURN(int64_t version, LockSchema(transaction));
  if (version == kBlocksVersion) {
    ASSIGN_OR_RETURN(const int64_t left, ConvertSomePoints(transaction));
    if (left > 0) return MigrationStep{.runs_left = left};
  }
  while (version < std::ssize(kMigrations)) {
    const Migration& migration = kMigrations[version++];
    RETURN_IF_ERROR(At(migration.name, transaction.Execute(migration.sql)));
    RETURN_IF_ERROR(transaction.Execute(
        "INSERT INTO migrations (version, name) VALUES ($1, $2)",
        {version, migration.name}));
    if (version == kBlocksVersion) return MigrationStep{};
  }
  return MigrationStep{.is_last = true};
}

}  // namespace

absl::Status Migrate(Database& database, const MigrationProgress& progress) {
  for (MigrationStep step; !step.is_last;) {
    RETURN_IF_ERROR(
        database.Write([&](Transaction& transaction) -> absl::Status {
          ASSIGN_OR_RETURN(step, MigrateFurther(transaction));
          return absl::OkStatus();
        }));
    if (progress && step.runs_left > 0) progress(step.runs_left);
  }
  return absl::OkStatus();
}

}  // namespace benchwatch::storage
