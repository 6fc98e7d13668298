#include "services/http_api/parameters.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/validate.h"

namespace benchwatch::http_api {
namespace {

std::string WithUnderscores(const std::string& name) {
  return absl::StrReplaceAll(name, {{"-", "_"}});
}

}  // namespace

std::string ParameterName(const Flag& flag) {
  return WithUnderscores(flag.name.substr(2));
}

absl::Status ReadParameters(const runtime::HttpRequest& request,
                            const Flags& flags) {
  std::vector<std::string> names;
  for (const Flag& flag : flags.list()) names.push_back(ParameterName(flag));
  for (const auto& [name, value] : request.query) {
    const auto found = std::ranges::find(names, WithUnderscores(name));
    if (found == names.end()) {
      return absl::InvalidArgumentError(
          absl::StrCat("there is no parameter ", model::Quote(name),
                       "; the parameters are ", absl::StrJoin(names, ", ")));
    }
    if (!model::IsStorableText(value)) {
      return absl::InvalidArgumentError(absl::StrCat(
          name, " is not text; percent-encode it as UTF-8, with no NUL"));
    }
    const Flag& flag = flags.list()[found - names.begin()];
    if (value.empty() && !flag.value_name.empty()) continue;
    RETURN_IF_ERROR(At(absl::StrCat(name, "=", model::Quote(value)),
                       flag.store(value.empty() ? "true" : value)));
  }
  return absl::OkStatus();
}

void AddProjectFlag(Flags& flags, std::string* project) {
  flags.AddText("--project NAME", "By default the token's, else \"default\".",
                project);
}

absl::Status EnterProject(Call& call, v1::Right right, std::string& project) {
  if (project.empty()) project = call.own_project();
  if (project.empty()) project = "default";
  RETURN_IF_ERROR(model::ValidateProjectName(project));
  RETURN_IF_ERROR(call.Require(right, project));
  return call.CountTowards(project);
}

}  // namespace benchwatch::http_api
