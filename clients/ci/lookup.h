// Reading facts out of a CI's variables.
#ifndef CLIENTS_CI_LOOKUP_H_
#define CLIENTS_CI_LOOKUP_H_

#include <initializer_list>

#include "absl/strings/match.h"
#include "absl/strings/string_view.h"
#include "clients/ci/providers.h"
#include "clients/ci/variables.h"
#include "core/model/text.h"

namespace benchwatch::ci {

class Lookup {
 public:
  explicit Lookup(const Variables& variables) : variables_(variables) {}

  // The first of the named variables that is not empty.
  template <typename... Names>
  Fact operator()(const Names&... names) const {
    for (const char* name : {static_cast<const char*>(names)...}) {
      const auto found = variables_.find(name);
      if (found != variables_.end() && !found->second.empty()) {
        return {model::ToStorableText(found->second), name};
      }
    }
    return {};
  }

  bool Is(const char* name, absl::string_view value) const {
    return absl::EqualsIgnoreCase((*this)(name).value, value);
  }

 private:
  const Variables& variables_;
};

// The one group of `pattern`, which must match the whole fact.
Fact Part(const Fact& fact, const char* pattern);

// Each is empty unless the fact is what it says.
Fact Hash(const Fact& fact);
Fact Number(const Fact& fact);
Fact BranchName(const Fact& ref);

// Joins the parts that are known.
Fact Joined(std::initializer_list<Fact> parts, absl::string_view separator);

}  // namespace benchwatch::ci

#endif  // CLIENTS_CI_LOOKUP_H_
