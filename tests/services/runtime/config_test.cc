#include "services/runtime/config.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "tests/support/matchers.h"

namespace benchwatch::runtime {
namespace {

absl::StatusOr<Config> ReadConfigText(const std::string& text) {
  const std::string path =
      absl::StrCat(testing::TempDir(), "benchwatchd-", getpid(), ".toml");
  std::ofstream(path) << text;
  absl::StatusOr<Config> config = ReadConfig(path);
  std::filesystem::remove(path);
  return config;
}

TEST(ConfigTest, ReadsSettingsDestinationsAndSecrets) {
  setenv("HOOK_TOKEN", " secret\n", 1);
  ASSERT_OK_AND_ASSIGN(const Config config, ReadConfigText(R"(
    listen = "127.0.0.1:1"
    services = ["alerting"]
    [[notify]]
    project = "*"
    kind = "webhook"
    url = "http://127.0.0.1:1/private"
    token_env = "HOOK_TOKEN")"));
  EXPECT_EQ(config.listen, "127.0.0.1:1");
  EXPECT_THAT(config.services, testing::ElementsAre("alerting"));
  ASSERT_EQ(config.destinations.size(), 1U);
  EXPECT_EQ(config.destinations[0].token, "secret");
  EXPECT_THAT(config.destinations[0].name,
              testing::MatchesRegex("webhook-[0-9a-f]{8}"));
  EXPECT_TRUE(config.destinations[0].Follows("any"));
}

TEST(ConfigTest, AForgesHostAndIssuerFollowFromItsUrl) {
  const struct {
    const char* keys;
    const char* host;
    const char* issuer;
  } cases[] = {
      {"kind = 'github'\nurl = 'https://api.github.com/'", "github.com",
       "https://token.actions.githubusercontent.com"},
      {"kind = 'github'\nurl = 'https://api.acme.ghe.com'", "acme.ghe.com",
       "https://token.actions.acme.ghe.com"},
      {"kind = 'github'\nurl = 'https://api.example/api/v3'", "api.example",
       "https://api.example/_services/token"},
      {"kind = 'gitlab'\nurl = 'https://git.example:8443/lab'",
       "git.example:8443", "https://git.example:8443/lab"},
      {"kind = 'gitlab'\nurl = 'https://git.example'\noidc_issuer = ''",
       "git.example", ""},
      {"kind = 'gitea'\nurl = 'https://Git.example'", "git.example", ""}};
  for (const auto& [keys, host, issuer] : cases) {
    ASSERT_OK_AND_ASSIGN(
        const Config config,
        ReadConfigText(absl::StrCat("[[forge]]\nowners = ['acme']\n", keys)));
    EXPECT_EQ(config.forges.at(0).access.Host(), host);
    EXPECT_EQ(config.forges.at(0).oidc_issuer, issuer);
  }
}

TEST(ConfigTest, ErrorsNameTheLineAndTheCause) {
  setenv("TWO_HEADERS", "a\r\nX-Other: b", 1);
  const std::string hook =
      "[[notify]]\nproject = 'p'\nkind = 'webhook'\nurl = "
      "'http://127.0.0.1:1'\n";
  const std::pair<std::string, std::string> cases[] = {
      {"\nlisten = ", ".toml: line 2: "},
      {"\n\nlisen = 'x'", "line 3: unknown key \"lisen\""},
      {"listen = 7460", "line 1: listen must be text"},
      {"services = 'all'", "services must be a list"},
      {"[notify]", "as [[notify]]"},
      {hook + "tokn = 'x'", "line 5: unknown key \"tokn\""},
      {hook + "token_env = 'UNSET_VARIABLE'", "\"UNSET_VARIABLE\" is empty"},
      {hook + "token_env = 'TWO_HEADERS'", "must hold one word"},
      {hook + hook, "line 5: an earlier destination"},
      {"[[notify]]\nkind = 'pigeon'", "kind must be"},
      {"[[notify]]\nkind = 'webhook'", "no project is named"},
      {"[[notify]]\nkind = 'webhook'\nproject = 'p'\nurl = 'file:///x'",
       "url must start with"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(ReadConfigText(text).status(),
                test::IsError(absl::StatusCode::kInvalidArgument, message));
  }
}

TEST(ConfigTest, ParsesAddresses) {
  ASSERT_OK_AND_ASSIGN(const Address address, ParseAddress("[::1]:80"));
  EXPECT_EQ(address.port, 80);
  EXPECT_TRUE(address.IsLoopback());
  for (const char* bad : {"7460", ":7460", "host:", "host:70000"}) {
    EXPECT_FALSE(ParseAddress(bad).ok()) << bad;
  }
}

}  // namespace
}  // namespace benchwatch::runtime
