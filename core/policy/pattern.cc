#include "core/policy/pattern.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/synchronization/mutex.h"
#include "core/model/unicode.h"
#include "re2/re2.h"

namespace benchwatch::policy {
namespace {

// A policy's few patterns meet every series, so each is compiled once.
class CompiledPatterns {
 public:
  // Each * is a group, and takes as little as it can.
  std::shared_ptr<const RE2> Get(absl::string_view pattern) {
    {
      const absl::ReaderMutexLock lock(&mutex_);
      const auto found = by_pattern_.find(pattern);
      if (found != by_pattern_.end()) return found->second;
    }
    RE2::Options options(RE2::Quiet);
    options.set_dot_nl(true);
    options.set_max_mem(kMaxBytesEach);
    auto compiled = std::make_shared<const RE2>(
        absl::StrReplaceAll(RE2::QuoteMeta(std::string(pattern)),
                            {{"\\*", "(.*?)"}, {"\\?", "."}}),
        options);
    const absl::MutexLock lock(&mutex_);
    if (by_pattern_.size() >= kMaxPatterns) by_pattern_.clear();
    return by_pattern_[pattern] = std::move(compiled);
  }

 private:
  // Requests bring patterns too, so what is kept must be bounded.
  static constexpr size_t kMaxPatterns = 1024;
  static constexpr int kMaxBytesEach = 1 << 20;

  absl::Mutex mutex_;
  absl::flat_hash_map<std::string, std::shared_ptr<const RE2>> by_pattern_;
};

std::shared_ptr<const RE2> CompilePattern(absl::string_view pattern) {
  static CompiledPatterns& compiled = *new CompiledPatterns;
  return compiled.Get(pattern);
}

bool MatchesAsWritten(absl::string_view pattern, absl::string_view text) {
  // Most patterns are a name or the start of one, and need no expression.
  const size_t wildcard = pattern.find_first_of("*?");
  if (wildcard == absl::string_view::npos) return pattern == text;
  return absl::StartsWith(text, pattern.substr(0, wildcard)) &&
         (pattern.substr(wildcard) == "*" ||
          RE2::FullMatch({text.data(), text.size()}, *CompilePattern(pattern)));
}

}  // namespace

bool Matches(absl::string_view pattern, absl::string_view text) {
  if (model::IsNfc(pattern) && model::IsNfc(text)) {
    return MatchesAsWritten(pattern, text);
  }
  return MatchesAsWritten(model::ToNfc(std::string(pattern)),
                          model::ToNfc(std::string(text)));
}

std::string Rewrite(absl::string_view text, absl::string_view pattern,
                    absl::string_view replacement) {
  const std::string name = model::ToNfc(std::string(text));
  // The whole match, and then each star's.
  std::vector<re2::StringPiece> groups(1 + std::ranges::count(pattern, '*'));
  if (groups.size() > 1 && !CompilePattern(model::ToNfc(std::string(pattern)))
                                ->Match(name, 0, name.size(), RE2::ANCHOR_BOTH,
                                        groups.data(), groups.size())) {
    groups.clear();
  }
  std::string result;
  for (size_t next = 1; const char c : replacement) {
    if (c == '*' && next < groups.size()) {
      result += std::string(groups[next++]);
    } else {
      result += c;
    }
  }
  return model::ToNfc(std::move(result));
}

}  // namespace benchwatch::policy
