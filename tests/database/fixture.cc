#include "tests/database/fixture.h"

#include <cstdlib>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "storage/embedded/embedded_postgres.h"
#include "storage/migrations/migrate.h"

namespace benchwatch::test {
namespace {

class PostgresEnvironment : public testing::Environment {
 public:
  void SetUp() override {
    folder_ = std::filesystem::temp_directory_path() / "benchwatch-XXXXXX";
    ASSERT_NE(mkdtemp(folder_.data()), nullptr);
    ASSERT_OK_AND_ASSIGN(postgres_, storage::EmbeddedPostgres::Start(folder_));
  }

  void TearDown() override {
    postgres_.reset();
    std::filesystem::remove_all(folder_);
  }

  // CREATE DATABASE cannot run in a transaction, and a schema does as well.
  // The views have one schema for the whole database, which the last test made.
  std::string NewSchema() {
    const std::string name = absl::StrCat("test", ++count_);
    EXPECT_OK(
        storage::Database(postgres_->Url())
            .Write([&](storage::Transaction& transaction) {
              return transaction.Execute(
                  "DROP SCHEMA IF EXISTS reporting CASCADE; CREATE SCHEMA " +
                  name);
            }));
    return absl::StrCat(postgres_->Url(), " options=-csearch_path=", name);
  }

 private:
  std::string folder_;
  std::unique_ptr<storage::EmbeddedPostgres> postgres_;
  int count_ = 0;
};

auto* const kPostgres = static_cast<PostgresEnvironment*>(
    testing::AddGlobalTestEnvironment(new PostgresEnvironment));

}  // namespace

std::string NewDatabase() { return kPostgres->NewSchema(); }

void DatabaseTest::SetUp() {
  database_ = std::make_unique<storage::Database>(NewDatabase());
  ASSERT_OK(storage::Migrate(*database_));
  ASSERT_OK_AND_ASSIGN(project_, Call(storage::FindOrCreateProject, "demo"));
}

std::string DatabaseTest::Sql(const std::string& sql) {
  const auto rows = Call([&](storage::Transaction& transaction) {
    return transaction.Query(sql);
  });
  if (!rows.ok()) return rows.status().ToString();
  return rows->empty() ? "" : rows->at(0, 0).Text();
}

}  // namespace benchwatch::test
