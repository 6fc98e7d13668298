#include "clients/ci/lookup.h"

#include "absl/strings/str_cat.h"
#include "re2/re2.h"

namespace benchwatch::ci {

Fact Part(const Fact& fact, const char* pattern) {
  Fact part = {.source = fact.source};
  RE2::FullMatch(fact.value, pattern, &part.value);
  return part;
}

Fact Hash(const Fact& fact) { return Part(fact, "([0-9a-fA-F]{7,})"); }
Fact Number(const Fact& fact) { return Part(fact, "([1-9][0-9]{0,8})"); }
Fact BranchName(const Fact& ref) { return Part(ref, "(?:refs/heads/)?(.+)"); }

Fact Joined(std::initializer_list<Fact> parts, absl::string_view separator) {
  Fact whole;
  for (const Fact& part : parts) {
    if (!part) continue;
    absl::StrAppend(&whole.source, whole ? ", " : "", part.source);
    absl::StrAppend(&whole.value, whole ? separator : "", part.value);
  }
  return whole;
}

}  // namespace benchwatch::ci
