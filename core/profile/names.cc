#include "core/profile/names.h"

#include <algorithm>
#include <array>
#include <cstddef>

#include "absl/debugging/internal/demangle.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "core/model/text.h"
#include "core/model/validate.h"
#include "re2/re2.h"

namespace benchwatch::profile {
namespace {

// Abseil's demangler bounds its own work. With the standard library's, a
// crafted symbol of 200 bytes expands to gigabytes.
std::string Demangled(const std::string& symbol) {
  // macOS puts another underscore first.
  const size_t start = absl::StartsWith(symbol, "__Z") ? 1 : 0;
  std::array<char, 1024> name = {};
  return symbol.compare(start, 2, "_Z") == 0 &&
                 absl::debugging_internal::Demangle(symbol.c_str() + start,
                                                    name.data(), name.size())
             ? name.data()
             : symbol;
}

void RemoveSuffixes(std::string& name) {
  static const LazyRE2 kSuffixes = {
      // Offsets, symbols' versions, and the marks of flame graph tools.
      R"((?:\+0x[[:xdigit:]]+|@plt|@@?[A-Z]+_[\w.]+|_\[[kjiw01]\])"
      // Compilers' clones and Rust's hashes.
      R"(|\.(?:constprop|isra|part|cold|lto_priv|llvm|__uniq)\.\d+|\.cold)"
      R"(| \[clone [^\]]*\]|::h[[:xdigit:]]{16})+$)"};
  RE2::Replace(&name, *kSuffixes, "");
}

bool IsWordCharacter(char c) { return absl::ascii_isalnum(c) || c == '_'; }

// The length of the bracketed text that `text` starts with, or 0.
size_t BracketedLength(absl::string_view text, char open, char close) {
  int depth = 0;
  for (size_t i = 0; i < text.size() && text[0] == open; ++i) {
    if (text[i] == open) ++depth;
    // Rust's "->" closes nothing.
    if (text[i] == close && text[i - 1] != '-' && --depth == 0) return i + 1;
  }
  return 0;
}

// The length of what follows the word "operator" in an operator's name.
size_t OperatorLength(absl::string_view rest) {
  if (absl::StartsWith(rest, "()")) return 2;
  if (absl::StartsWith(rest, " ")) return rest.find('(');
  // In "operator<<>" and "operator<< <T>", template arguments follow.
  const size_t end = rest.find_first_not_of("+-*/%^&|~!=<>,[]");
  return absl::EndsWith(rest.substr(0, end), "<>") ? rest.find("<>") : end;
}

// "int a::B<T>::f(T) const" is "a::B::f". Names of other languages, such as
// "block (2 levels) in <main>", stay as they are.
std::string WithoutSignature(absl::string_view rest) {
  std::string name;
  // Where the last word outside brackets begins.
  size_t last_word = 0;
  size_t start = 0;
  bool after_name = false;
  const auto keep = [&](size_t length) {
    const absl::string_view kept = rest.substr(0, length);
    absl::StrAppend(&name, kept);
    rest.remove_prefix(kept.size());
  };
  while (!rest.empty()) {
    if (!after_name && absl::StartsWith(rest, "operator") &&
        (rest.size() == 8 || !IsWordCharacter(rest[8]))) {
      keep(8);
      keep(OperatorLength(rest));
      if (absl::StartsWith(rest, " <")) rest.remove_prefix(1);
      after_name = true;
    } else if (const size_t angled = BracketedLength(rest, '<', '>')) {
      if (after_name) {
        rest.remove_prefix(angled);
      } else {
        keep(angled);
      }
    } else if (const size_t round = BracketedLength(rest, '(', ')')) {
      if (!after_name) {
        keep(round);
        continue;
      }
      rest.remove_prefix(round);
      for (const char* qualifier : {" const", " volatile", " &&", " &"}) {
        absl::ConsumePrefix(&rest, qualifier);
      }
      start = last_word;
    } else {
      after_name = IsWordCharacter(rest[0]);
      if (rest[0] == ' ') last_word = name.size() + 1;
      keep(1);
    }
  }
  return name.substr(start);
}

}  // namespace

bool IsPlaceholder(absl::string_view name) {
  return name == kUnknownFunction || name == kOtherFunctions ||
         name == kOtherCallers;
}

std::string NameOfObject(absl::string_view path) {
  absl::ConsumeSuffix(&path, " (deleted)");
  if (path.empty() || path == "???") return std::string(kUnknownFunction);
  if (path[0] == '[') return std::string(path);
  return absl::StrCat("[", path.substr(path.rfind('/') + 1), "]");
}

std::string ReadableName(absl::string_view symbol) {
  // Unclosed brackets take quadratic time, so a symbol's length is limited.
  constexpr size_t kMaxSymbolBytes = 4096;
  static const LazyRE2 kAddress = {R"(0x[[:xdigit:]]+|\?+|)"};
  static const LazyRE2 kNoise = {
      R"(\(anonymous namespace\)::|\[abi:\w+\]|^[\w.-]+\.[a-z]+/(?:[\w.~-]+/)*)"};
  static const LazyRE2 kLineNumber = {R"((\.\w+)(?::\d+)+(\)?)$)"};
  std::string name = model::ToStorableText(absl::StripAsciiWhitespace(symbol),
                                           kMaxSymbolBytes);
  RemoveSuffixes(name);
  name = Demangled(name);
  RemoveSuffixes(name);
  if (absl::StrContains(name, "$LT$") || absl::StrContains(name, "$u7b$")) {
    absl::StrReplaceAll({{"_$LT$", "<"},
                         {"$LT$", "<"},
                         {"$GT$", ">"},
                         {"$u20$", " "},
                         {"$RF$", "&"},
                         {"$C$", ","},
                         {"_$u7b$", "{"},
                         {"$u7b$", "{"},
                         {"$u7d$", "}"},
                         {"..", "::"}},
                        &name);
  }
  RE2::GlobalReplace(&name, *kNoise, "");
  RE2::Replace(&name, *kLineNumber, R"(\1\2)");
  name = WithoutSignature(name);
  if (RE2::FullMatch(name, *kAddress)) return std::string(kUnknownFunction);
  return model::ToStorableText(name, model::kMaxNameBytes);
}

bool IsLibraryFunction(absl::string_view name) {
  constexpr absl::string_view kPrefixes[] = {
      "std::",    "core::",   "alloc::",     "<core::",      "<alloc::",
      "runtime.", "testing.", "benchmark::", "java/",        "java.",
      "_dl_",     "_int_",    "_start",      "operator new", "(below main)"};
  // Python's "__init__" is the user's.
  if (absl::StartsWith(name, "__")) {
    return !absl::EndsWith(name.substr(0, name.find(' ')), "__");
  }
  return std::ranges::any_of(kPrefixes, [name](absl::string_view prefix) {
    return absl::StartsWith(name, prefix);
  });
}

}  // namespace benchwatch::profile
