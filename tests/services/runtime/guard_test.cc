#include "services/runtime/guard.h"

#include <string>

#include "core/model/reason.h"
#include "storage/tokens.h"
#include "tests/database/fixture.h"

namespace benchwatch::runtime {
namespace {

class GuardTest : public test::DatabaseTest {
 protected:
  // PostgreSQL numbers the transactions of our one connection.
  int NextTransactionNumber() {
    return std::stoi(
        Sql("SELECT split_part(virtualtransaction, '/', 2) FROM pg_locks "
            "WHERE pid = pg_backend_pid()"));
  }
};

TEST_F(GuardTest, AnUnknownTokenCostsOneTransaction) {
  const Config config;
  const Peers peers(*database_);
  Guard guard(config, *database_, peers);
  EXPECT_EQ(guard.Identify("unknown").value().right, v1::RIGHT_ADMIN);
  v1::Token token;
  ASSERT_OK(Call(storage::InsertToken, project_.id, "hash", &token));
  EXPECT_EQ(guard.Identify("").value().right, v1::RIGHT_NONE);

  const int before = NextTransactionNumber();
  EXPECT_EQ(model::ReasonOf(guard.Identify("unknown").status()),
            "TOKEN_INVALID");
  EXPECT_EQ(NextTransactionNumber(), before + 2);
}

}  // namespace

}  // namespace benchwatch::runtime
