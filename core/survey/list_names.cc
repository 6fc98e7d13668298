#include "core/survey/list_names.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/model/text.h"

namespace benchwatch::survey {

std::string ListNames(const std::set<std::string>& names) {
  constexpr size_t kMost = 12;
  std::vector<std::string> quoted;
  for (const std::string& name : names) {
    if (quoted.size() == kMost) {
      quoted.push_back(absl::StrCat("and ", names.size() - kMost, " more"));
      break;
    }
    quoted.push_back(model::Quote(name));
  }
  return absl::StrJoin(quoted, ", ");
}

}  // namespace benchwatch::survey
