#include "storage/database/connection_string.h"

#include <libpq-fe.h>

#include <algorithm>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

namespace benchwatch::storage {
namespace {

constexpr char kConnectionRemedy[] =
    "; in a URL, write the password's % @ / as %25 %40 %2F, and in key=value "
    "settings, put it in single quotes";

// True if the value has a delimiter that belongs around a password.
bool MayHoldPassword(const PQconninfoOption& option) {
  const absl::string_view key = option.keyword;
  const absl::string_view value = absl::NullSafeStringView(option.val);
  const auto has_any = [value](const char* characters) {
    return value.find_first_of(characters) != absl::string_view::npos;
  };
  if (absl::EndsWith(key, "password") || key == "options") return false;
  if (key == "port") {
    return value.find_first_not_of("0123456789,") != absl::string_view::npos;
  }
  if (key == "user") return has_any(":=");
  return has_any(key == "dbname" ? "@=:" : "@=");
}

// libpq's words up to the first thing that it quotes from the input.
std::string ErrorWithoutInput(absl::string_view error) {
  if (absl::StartsWith(error, "missing \"=\"")) return "a setting has no \"=\"";
  error = absl::StripAsciiWhitespace(error.substr(0, error.find('"')));
  return std::string(absl::StripSuffix(error, ":"));
}

using ParsedUrl =
    std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)>;

// Null if it is malformed. libpqxx has no parser of its own.
ParsedUrl ParseUrl(const std::string& url, char** error) {
  return {PQconninfoParse(url.c_str(), error), PQconninfoFree};
}

std::string Setting(absl::string_view key, absl::string_view value) {
  return absl::StrCat(
      " ", key, "='",
      absl::StrReplaceAll(value, {{"\\", "\\\\"}, {"'", "\\'"}}), "'");
}

}  // namespace

std::string WithDefaultSettings(const std::string& url) {
  // Without these, a database machine that vanished would hold its callers for
  // hours. Of two settings with one key, the later counts.
  std::string settings =
      "connect_timeout=10 keepalives_idle=30 tcp_user_timeout=60000"
      " fallback_application_name=benchwatchd";
  if (const ParsedUrl options = ParseUrl(url, nullptr)) {
    for (const PQconninfoOption* option = options.get();
         option->keyword != nullptr; ++option) {
      if (option->val == nullptr) continue;
      settings += Setting(option->keyword, option->val);
    }
  } else if (url.find_first_of("=:") == std::string::npos) {
    settings += Setting("dbname", url);
  } else {
    return url;
  }
  return settings + Setting("client_encoding", "UTF8");
}

std::string DescribeConnectionError(const std::string& url,
                                    const std::string& message) {
  const bool is_database_name = std::ranges::all_of(
      url, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
  if (is_database_name) return message;
  char* error = nullptr;
  const ParsedUrl options = ParseUrl(url, &error);
  if (!options) {
    const std::string fault =
        ErrorWithoutInput(absl::NullSafeStringView(error));
    PQfreemem(error);
    return absl::StrCat("the database URL is malformed (", fault, ")",
                        kConnectionRemedy);
  }
  for (const PQconninfoOption* option = options.get();
       option->keyword != nullptr; ++option) {
    if (!MayHoldPassword(*option)) continue;
    return absl::StrCat("cannot connect, and the database URL's ",
                        option->keyword, " seems to hold part of a password",
                        kConnectionRemedy);
  }
  return message;
}

}  // namespace benchwatch::storage
