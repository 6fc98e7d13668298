// A freshly migrated database for each test, on one real PostgreSQL.
#ifndef TESTS_DATABASE_FIXTURE_H_
#define TESTS_DATABASE_FIXTURE_H_

#include <memory>
#include <string>
#include <utility>

#include "storage/database/database.h"
#include "storage/projects/projects.h"
#include "tests/support/matchers.h"

namespace benchwatch::test {

// The URL of a new, empty database.
std::string NewDatabase();

class DatabaseTest : public testing::Test {
 protected:
  void SetUp() override;

  // What `function(transaction, arguments...)` returns, committed if that is
  // OK.
  template <typename Function, typename... Arguments>
  auto Call(Function function, Arguments&&... arguments) {
    decltype(function(std::declval<storage::Transaction&>(),
                      arguments...)) result;
    const absl::Status committed =
        database_->Write([&](storage::Transaction& transaction) {
          result = function(transaction, arguments...);
          return StatusOf(result);
        });
    if (!committed.ok()) result = committed;
    return result;
  }

  // The first cell of the answer, or the error.
  std::string Sql(const std::string& sql);

  std::unique_ptr<storage::Database> database_;
  storage::Project project_;
};

}  // namespace benchwatch::test

#endif  // TESTS_DATABASE_FIXTURE_H_
