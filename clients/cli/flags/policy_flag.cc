#include "clients/cli/flags/policy_flag.h"

#include "absl/status/status.h"
#include "core/model/status_macros.h"
#include "core/model/text_file.h"
#include "core/policy/file.h"

namespace benchwatch::cli {

absl::StatusOr<v1::Policy> ReadPolicyFile(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string text,
                   model::ReadTextFile(path, /*max_mebibytes=*/1));
  absl::StatusOr<v1::Policy> parsed = policy::ParsePolicy(text);
  RETURN_IF_ERROR(At(path, parsed.status()));
  return parsed;
}

void PolicyFlag::AddTo(Flags& flags) {
  flags.AddText("--policy FILE", "Judge local files by this benchwatch.toml.",
                &path_);
}

absl::StatusOr<v1::Policy> PolicyFlag::Read() const {
  return given() ? ReadPolicyFile(path_) : v1::Policy();
}

absl::Status PolicyFlag::RefuseWithServer() const {
  if (!given()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "--policy is for local files\nA server judges by its stored policy, "
      "which `benchwatch apply` replaces.");
}

}  // namespace benchwatch::cli
