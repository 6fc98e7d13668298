#include "services/runtime/authorizer.h"

#include <string>

#include "absl/time/clock.h"
#include "core/model/reason.h"
#include "core/model/times.h"
#include "services/runtime/secrets.h"
#include "storage/projects/tokens.h"
#include "tests/database/fixture.h"

namespace benchwatch::runtime {
namespace {

class AuthorizerTest : public test::DatabaseTest {
 protected:
  // PostgreSQL numbers the transactions of our one connection.
  int NextTransactionNumber() {
    return std::stoi(
        Sql("SELECT split_part(virtualtransaction, '/', 2) FROM pg_locks "
            "WHERE pid = pg_backend_pid()"));
  }

  // Its name is its secret.
  void AddToken(const std::string& name, absl::Duration life = absl::Hours(1)) {
    v1::Token token;
    token.set_name(name);
    token.set_right(v1::RIGHT_READ);
    *token.mutable_expire_time() = model::ToProto(absl::Now() + life);
    ASSERT_OK(
        Call(storage::InsertToken, project_.id, HashSecret(name), &token));
  }
};

TEST_F(AuthorizerTest, ARequestOverTheRateCostsNoTransaction) {
  const Config config{.limits = {.requests_per_second = 1}};
  const Peers peers(*database_);
  Authorizer authorizer(config, *database_, peers);
  AddToken("known");
  ASSERT_OK(authorizer.Admit("known", "host"));
  constexpr int kOverTheBurst = 11;
  const int before = NextTransactionNumber();
  for (const char* secret : {"", "unknown", "known"}) {
    EXPECT_EQ(model::ReasonOf(
                  authorizer.Admit(secret, "host", kOverTheBurst).status()),
              "RATE_LIMITED");
  }
  EXPECT_EQ(NextTransactionNumber(), before + 1);
}

TEST_F(AuthorizerTest, UnknownTokensShareARateThatSparesKnownOnes) {
  const Config config{.limits = {.requests_per_second = 1}};
  const Peers peers(*database_);
  Authorizer authorizer(config, *database_, peers);
  AddToken("known");
  ASSERT_OK(authorizer.Admit("known", "host"));
  std::string reason;
  for (int i = 0; i < 1000 && reason != "RATE_LIMITED"; ++i) {
    reason =
        model::ReasonOf(authorizer.Admit(std::to_string(i), "host").status());
  }
  EXPECT_EQ(reason, "RATE_LIMITED");
  EXPECT_OK(authorizer.Admit("known", "host", 10));
}

TEST_F(AuthorizerTest, AnExpiredTokenIsRefusedAndNotCountedAsUsed) {
  const Config config;
  const Peers peers(*database_);
  AddToken("old", -absl::Seconds(1));
  const absl::Status status =
      Authorizer(config, *database_, peers).Identify("old").status();
  EXPECT_THAT(status, test::IsError(absl::StatusCode::kUnauthenticated,
                                    "the token \"old\" expired on 2"));
  EXPECT_EQ(model::ReasonOf(status), "TOKEN_EXPIRED");
  EXPECT_EQ(Sql("SELECT count(last_use_time) FROM tokens"), "0");
}

TEST_F(AuthorizerTest, OnlyAStaleLastUseIsWritten) {
  const Config config;
  const Peers peers(*database_);
  Authorizer authorizer(config, *database_, peers);
  AddToken("ci");
  const auto use = [&] {
    EXPECT_OK(authorizer.Identify("ci"));
    return Sql(
        "SELECT xmin FROM tokens WHERE now() - last_use_time < '1 hour'");
  };
  const std::string first = use();
  EXPECT_EQ(use(), first);
  Sql("UPDATE tokens SET last_use_time = now() - interval '1 day'");
  EXPECT_NE(use(), first);
  EXPECT_EQ(Sql("SELECT now() - last_use_time < '1 hour' FROM tokens"), "t");
}

TEST_F(AuthorizerTest, AnUnknownTokenCostsOneTransaction) {
  const Config config;
  const Peers peers(*database_);
  Authorizer authorizer(config, *database_, peers);
  EXPECT_EQ(authorizer.Identify("unknown").value().right, v1::RIGHT_ADMIN);
  v1::Token token;
  ASSERT_OK(Call(storage::InsertToken, project_.id, "hash", &token));
  EXPECT_EQ(authorizer.Identify("").value().right, v1::RIGHT_NONE);

  const int before = NextTransactionNumber();
  EXPECT_EQ(model::ReasonOf(authorizer.Identify("unknown").status()),
            "TOKEN_INVALID");
  EXPECT_EQ(NextTransactionNumber(), before + 2);
}

}  // namespace

}  // namespace benchwatch::runtime
