#include "core/secrets/secrets.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "re2/re2.h"

namespace benchwatch::secrets {
namespace {

// A shorter value occurs in other text by chance, so only its form masks it.
constexpr size_t kShortestValue = 6;
// This much of a secret is masked anywhere in output, and the second at an end.
constexpr size_t kPieceBytes = 10;
constexpr size_t kShortestEnd = 3;
// From here on, a value is taken for a generated one and not for a word.
constexpr size_t kGeneratedBytes = 16;

// How the name of a variable or a flag ends if its value is surely a secret.
constexpr char kSecretEnding[] =
    "(?:password|passwd|passphrase|secret|token|_(?:pass|pwd|pat)|db-pass|"
    "(?:api|access|secret|private)[_-]?key)";

// The forms that give a secret away. In each alternative, the one group is the
// secret. `assigned` is how a name must look for NAME=VALUE to count.
std::string FormsPattern(absl::string_view assigned) {
  constexpr char kValue[] = R"(("[^"\n]+"|'[^'\n]+'|[^\s"'&;]+))";
  constexpr char kFlagValue[] = R"(("[^"\n]+"|'[^'\n]+'|[^\s"'-][^\s"']*))";
  return absl::StrCat(
      // The password of a URL, or a token in the place of its user.
      R"(://[^\s/:@]*:([^\s/]+)@|://([^\s/:@]{16,})@)",
      R"(|(?:^|[\s"'])--?[\w.-]*(?i:)", kSecretEnding, R"()(?:=| +))",
      kFlagValue, "|", assigned, "=", kValue,  //
      R"(|[?&](?i:[\w-]*)", kSecretEnding, R"(|sig|[\w-]*signature)=)", kValue,
      // A member of JSON, or of a dictionary that Python prints.
      "|(?i:", kSecretEnding, R"()["']: *["']([^"'\n]+))",
      R"(|(?i:authorization["']?: *["']?\w+ +|x-api-key: *|private-token: *))",
      R"(([^\s"']+)|\bBearer +([\w.~+/=-]{16,}))",
      R"(|\bcurl\s(?:.*\s)?(?:-u|--user)[ =]["']?[^\s:]*:([^\s"']+))",
      R"(|hooks\.slack\.com/\w+/([\w/]+))",
      R"(|-----BEGIN [A-Z ]*PRIVATE KEY-----\s*([\w+/=\s]+))",
      R"(|\b((?:gh[pousr]_|github_pat_|gl(?:pat|cbt|dt|rt|ptt)-|xox[a-z]-))",
      R"([\w-]{16,}|(?:AKIA|ASIA)[A-Z0-9]{16}|bw_[0-9a-f]{64}|)",
      R"(eyJ[\w-]{16,}\.[\w.-]+))");
}

// Latin-1, so that a pattern also runs over bytes that are not UTF-8.
const RE2& Forms(bool is_name) {
  static const RE2* const kInText = new RE2(
      FormsPattern(absl::StrCat("(?i:", kSecretEnding, ")")), RE2::Latin1);
  static const RE2* const kInName =
      new RE2(FormsPattern(absl::AsciiStrToUpper(kSecretEnding)), RE2::Latin1);
  return is_name ? *kInName : *kInText;
}

// Such as the 512 of --max-token=512, or the false of USE_TOKEN=false.
bool IsSetting(absl::string_view value) {
  return (value.size() < kShortestValue &&
          std::ranges::all_of(value, absl::ascii_isdigit)) ||
         absl::EqualsIgnoreCase(value, "true") ||
         absl::EqualsIgnoreCase(value, "false");
}

// The parts of `text` whose form says that they are secrets.
std::vector<absl::string_view> FindByForm(absl::string_view text,
                                          bool is_name) {
  const RE2& forms = Forms(is_name);
  const re2::StringPiece whole(text.data(), text.size());
  std::vector<absl::string_view> found;
  if (!RE2::PartialMatch(whole, forms)) return found;
  std::vector<re2::StringPiece> groups(forms.NumberOfCapturingGroups() + 1);
  for (size_t start = 0;
       forms.Match(whole, start, whole.size(), RE2::UNANCHORED, groups.data(),
                   static_cast<int>(groups.size()));
       start = groups[0].end() - whole.begin()) {
    const re2::StringPiece& group = *std::find_if(
        groups.begin() + 1, groups.end(),
        [](const re2::StringPiece& each) { return !each.empty(); });
    absl::string_view secret(group.data(), group.size());
    if (secret.size() > 2 && (secret[0] == '"' || secret[0] == '\'')) {
      secret = secret.substr(1, secret.size() - 2);
    }
    // In a command that a shell is yet to read, $NAME only names the secret.
    static const LazyRE2 kReference = {R"(\$\{?[A-Z_][A-Z0-9_]*\}?)"};
    if (!IsSetting(secret) && !RE2::FullMatch(std::string(secret), *kReference))
      found.push_back(secret);
  }
  return found;
}

bool EndsLikeSecret(const std::string& name) {
  static const RE2* const kName =
      new RE2(absl::StrCat("(?i)", kSecretEnding, "$"));
  return RE2::PartialMatch(name, *kName);
}

// True for "a1B2c3D4e5F6g7H8", and not for a path or a list of hosts.
bool LooksGenerated(absl::string_view value) {
  return value.size() >= kGeneratedBytes && value[0] != '/' &&
         std::ranges::any_of(value, [](char c) {
           return absl::ascii_isdigit(c) || absl::ascii_isupper(c);
         });
}

bool IsWord(absl::string_view value) {
  return value.size() < kGeneratedBytes &&
         std::ranges::all_of(value, absl::ascii_isalpha);
}

void Mark(absl::string_view text, size_t start, size_t size,
          std::vector<bool>& marks) {
  marks.resize(text.size());
  for (size_t i = start; i < start + size; ++i) marks[i] = true;
}

std::string ReplaceMarked(absl::string_view text,
                          const std::vector<bool>& marks) {
  if (marks.empty()) return std::string(text);
  std::string masked;
  for (size_t i = 0; i < text.size(); ++i) {
    if (!marks[i]) {
      masked += text[i];
    } else if (i == 0 || !marks[i - 1]) {
      masked += "***";
    }
  }
  return masked;
}

}  // namespace

std::vector<std::string> CredentialVariables() {
  // Unless the client uses OIDC, the job has this for some other purpose.
  const char* audience = std::getenv("BENCHWATCH_AUDIENCE");
  if (audience == nullptr || *audience == '\0') return {kTokenVariable};
  return {kTokenVariable, "ACTIONS_ID_TOKEN_REQUEST_TOKEN"};
}

bool MayNameSecret(const std::string& name) {
  static const LazyRE2 kName = {
      "(?i)secret|passw|passphrase|credential|private|webhook|cookie|"
      "authorization|connection_?string|"
      "(token|key|auth|jwt|dsn|_pass|_pwd|_pat)s?([^a-z]|$)"};
  return RE2::PartialMatch(name, *kName);
}

const Masker& Masker::OfEnvironment() {
  static const Masker* const kMasker = [] {
    auto* masker = new Masker;
    for (char** entry = environ; *entry != nullptr; ++entry) {
      const std::pair<std::string, std::string> variable =
          absl::StrSplit(*entry, absl::MaxSplits('=', 1));
      masker->LearnVariable(variable.first, variable.second);
    }
    return masker;
  }();
  return *kMasker;
}

void Masker::LearnVariable(const std::string& name, const std::string& value) {
  // Go's list of private modules, whose names are also those of its suites.
  if (name == "GOPRIVATE") return;
  if (EndsLikeSecret(name) || (MayNameSecret(name) && LooksGenerated(value))) {
    LearnValue(absl::StripAsciiWhitespace(value));
  }
  LearnForms(value);
}

void Masker::LearnCommand(absl::Span<const std::string> words) {
  for (size_t i = 0; i < words.size(); ++i) {
    LearnForms(words[i]);
    // Unlike a form, a word's value may hold spaces and quotes.
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(words[i], absl::MaxSplits('=', 1));
    if (absl::StrContains(parts.first, ' ') || !EndsLikeSecret(parts.first)) {
      continue;
    }
    if (!parts.second.empty()) {
      LearnValue(parts.second);
    } else if (words[i].starts_with('-') && i + 1 < words.size() &&
               !words[i + 1].starts_with('-')) {
      LearnValue(words[i + 1]);
    }
  }
}

void Masker::LearnValue(absl::string_view value) {
  if (value.size() < kShortestValue) return;
  values_.emplace_back(value);
  for (size_t i = 0; i + kPieceBytes <= value.size(); ++i) {
    pieces_.emplace(value.substr(i, kPieceBytes));
  }
}

void Masker::LearnForms(absl::string_view text) {
  for (const absl::string_view value : FindByForm(text, /*is_name=*/false)) {
    LearnValue(value);
  }
}

Masker::Marks Masker::MarkWhole(absl::string_view text, bool is_name) const {
  Marks marks;
  for (const std::string& value : values_) {
    if (is_name && IsWord(value)) continue;
    for (size_t at = text.find(value); at != absl::string_view::npos;
         at = text.find(value, at + 1)) {
      Mark(text, at, value.size(), marks);
    }
  }
  for (const absl::string_view secret : FindByForm(text, is_name)) {
    Mark(text, secret.data() - text.data(), secret.size(), marks);
  }
  return marks;
}

void Masker::MarkPieces(absl::string_view text, Marks& marks) const {
  for (size_t i = 0; i + kPieceBytes <= text.size(); ++i) {
    if (pieces_.contains(text.substr(i, kPieceBytes))) {
      Mark(text, i, kPieceBytes, marks);
    }
  }
  for (size_t size = kShortestEnd; size < kPieceBytes && size <= text.size();
       ++size) {
    const size_t last = text.size() - size;
    for (const std::string& value : values_) {
      if (absl::EndsWith(value, text.substr(0, size)))
        Mark(text, 0, size, marks);
      if (absl::StartsWith(value, text.substr(last)))
        Mark(text, last, size, marks);
    }
  }
}

std::string Masker::MaskOutput(absl::string_view text) const {
  Marks marks = MarkWhole(text, /*is_name=*/false);
  MarkPieces(text, marks);
  return ReplaceMarked(text, marks);
}

std::string Masker::MaskCommand(absl::string_view text) const {
  return ReplaceMarked(text, MarkWhole(text, /*is_name=*/false));
}

std::string Masker::MaskName(absl::string_view text) const {
  return ReplaceMarked(text, MarkWhole(text, /*is_name=*/true));
}

}  // namespace benchwatch::secrets
