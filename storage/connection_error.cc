#include "storage/connection_error.h"

#include <libpq-fe.h>

#include <algorithm>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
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
std::string UnquotedFault(absl::string_view error) {
  if (absl::StartsWith(error, "missing \"=\"")) return "a setting has no \"=\"";
  error = absl::StripAsciiWhitespace(error.substr(0, error.find('"')));
  return std::string(absl::StripSuffix(error, ":"));
}

}  // namespace

std::string DescribeConnectionError(const std::string& url,
                                    const std::string& message) {
  const bool is_database_name = std::ranges::all_of(
      url, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
  if (is_database_name) return message;
  char* error = nullptr;
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> options(
      PQconninfoParse(url.c_str(), &error), PQconninfoFree);
  if (!options) {
    const std::string fault = UnquotedFault(absl::NullSafeStringView(error));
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
