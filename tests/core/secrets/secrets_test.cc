#include "core/secrets/secrets.h"

#include <string>
#include <utility>
#include <vector>

#include "gtest/gtest.h"

namespace benchwatch::secrets {
namespace {

constexpr char kMadeUp[] = "Zq7-made-up-0123456789";

TEST(Masker, KnowsSecretsByTheirForm) {
  const std::pair<std::string, std::string> cases[] = {
      {"bench --password=a&b -v", "bench --password=*** -v"},
      {"bench --api-key abc -v", "bench --api-key *** -v"},
      {"bench --db-password 'a b' -v", "bench --db-password '***' -v"},
      {"DB_PASS=abc bench", "DB_PASS=*** bench"},
      {"postgres://me:a@b@db/x", "postgres://me:***@db/x"},
      {"https://h/p?access_token=abc&n=1", "https://h/p?access_token=***&n=1"},
      {R"({"client_secret": "a b"})", R"({"client_secret": "***"})"},
      {"-H 'Authorization: Basic abc'", "-H 'Authorization: Basic ***'"},
      {"curl -s -u me:abc h", "curl -s -u me:*** h"},
      {"\xff ghp_" + std::string(36, 'x'), "\xff ***"}};
  for (const auto& [text, masked] : cases) {
    EXPECT_EQ(Masker().MaskName(text), masked);
    EXPECT_EQ(Masker().MaskOutput(text), masked);
    EXPECT_EQ(Masker().MaskOutput(masked), masked);
  }
}

TEST(Masker, LeavesOrdinaryNamesAlone) {
  Masker masker;
  masker.LearnVariable("POSTGRES_PASSWORD", "postgres");
  masker.LearnVariable("BUILDKITE_STEP_KEY", "benchmarks");
  masker.LearnVariable("SSH_AUTH_SOCK", "/tmp/ssh-A1/agent.12345");
  masker.LearnVariable("GOPRIVATE", "example.com/Team1");
  for (const char* name :
       {"Insert/postgres", "Hash/password=long", "benchmarks/a",
        "example.com/Team1/x", "ls /tmp/ssh-A1/agent.12345",
        "llm --max-token=512 --tokens=many", "opt --run-pass=licm",
        "sort --key=name", "bench --token $API_TOKEN", "http://db:5432/a@b"}) {
    EXPECT_EQ(masker.MaskName(name), name);
  }
  EXPECT_EQ(masker.MaskOutput("wrong: postgres!"), "wrong: ***!");
}

TEST(Masker, MasksWhatAnyCutLeavesOfASecret) {
  const std::string secret = kMadeUp;
  Masker masker;
  masker.LearnVariable("DEPLOY_KEY", secret);
  for (size_t size = 3; size <= secret.size(); ++size) {
    EXPECT_EQ(masker.MaskOutput(secret.substr(secret.size() - size) + " end"),
              "*** end");
    EXPECT_EQ(masker.MaskOutput("start " + secret.substr(0, size)),
              "start ***");
  }
  EXPECT_EQ(masker.MaskOutput("got '" + secret.substr(0, 12) + "...'"),
            "got '***...'");
}

TEST(Masker, LearnsFromCommandsAndFromUrls) {
  Masker masker;
  masker.LearnCommand(std::vector<std::string>{
      "bench", "--password", "one 'two'", "--token=three four",
      "sh -c 'x --secret five5555'"});
  masker.LearnVariable("DATABASE_URL", "postgres://me:six66666@db/x");
  EXPECT_EQ(masker.MaskOutput("[one 'two', three four, five5555, six66666]"),
            "[***, ***, ***, ***]");
}

}  // namespace
}  // namespace benchwatch::secrets
