#include "clients/cli/policy_flag.h"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "core/model/status_macros.h"
#include "core/policy/file.h"

namespace benchwatch::cli {

absl::StatusOr<v1::Policy> ReadPolicyFile(const std::string& path) {
  constexpr size_t kMaxPolicyBytes = 1 << 20;
  std::ifstream file(path, std::ios::binary);
  std::string text(kMaxPolicyBytes + 1, '\0');
  if (!file || file.read(text.data(), std::ssize(text)).bad()) {
    return absl::InvalidArgumentError(
        absl::StrCat("cannot read ", path, ": ", std::strerror(errno)));
  }
  text.resize(file.gcount());
  if (text.size() > kMaxPolicyBytes) {
    return absl::InvalidArgumentError(path + ": a policy has at most 1 MiB");
  }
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
