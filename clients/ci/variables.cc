#include "clients/ci/variables.h"

#include <fnmatch.h>
#include <unistd.h>

#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/model/text.h"
#include "core/model/validate.h"
#include "core/secrets/secrets.h"
#include "re2/re2.h"

namespace benchwatch::ci {
namespace {

bool HasSecretShape(const std::string& value) {
  static const LazyRE2 kShape = {
      R"(://[^/\s]+@|-----BEGIN |hooks\.slack\.com/|)"
      R"((?i:(password|secret|token|api.?key)["\s]*[=:]|bearer\s+\S)|)"
      R"(\b(gh[pousr]_|github_pat_|gl[a-z]+-|xox[a-z]-|AKIA|ASIA|eyJ)[\w-]{16})"};
  return RE2::PartialMatch(value, *kShape);
}

// True if `value` holds a secret variable's value, as a command line may.
bool RepeatsSecret(const std::string& value, const Variables& variables) {
  constexpr size_t kMinSecretBytes = 8;
  return absl::c_any_of(variables, [&](const auto& other) {
    return other.second.size() >= kMinSecretBytes &&
           absl::StrContains(value, other.second) &&
           secrets::MayNameSecret(other.first);
  });
}

}  // namespace

Variables ProcessVariables() {
  Variables variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    std::pair<std::string, std::string> parts =
        absl::StrSplit(*entry, absl::MaxSplits('=', 1));
    if (!parts.first.empty()) variables.insert(std::move(parts));
  }
  return variables;
}

Variables SelectVariables(const Variables& variables,
                          absl::Span<const std::string> patterns,
                          std::vector<std::string>* warnings) {
  Variables selected;
  std::vector<std::string> left_out;
  int surplus = 0;
  for (const auto& variable : variables) {
    if (absl::c_none_of(patterns, [&](const std::string& pattern) {
          return fnmatch(pattern.c_str(), variable.first.c_str(), 0) == 0;
        })) {
      continue;
    }
    const std::string name =
        model::ToStorableText(variable.first, model::kMaxNameBytes);
    const std::string value = model::ToStorableText(variable.second);
    if (secrets::MayNameSecret(name) || HasSecretShape(value) ||
        RepeatsSecret(variable.second, variables)) {
      left_out.push_back(model::Quote(name));
    } else if (selected.size() == model::kMaxMapEntries) {
      ++surplus;
    } else {
      selected[name] = model::ToStorableText(value, model::kMaxTextBytes);
    }
  }
  if (!left_out.empty()) {
    warnings->push_back(
        absl::StrCat("--record-env left out what looks like a secret: ",
                     absl::StrJoin(left_out, ", ")));
  }
  if (surplus > 0) {
    warnings->push_back(absl::StrCat("--record-env left out ", surplus,
                                     " variables beyond the limit of ",
                                     model::kMaxMapEntries));
  }
  return selected;
}

}  // namespace benchwatch::ci
