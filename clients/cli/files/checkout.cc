#include "clients/cli/files/checkout.h"

#include <optional>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/model/text.h"
#include "core/report/forge_links.h"

namespace benchwatch::cli {

absl::Status Checkout::Require(const std::string& revision) const {
  if (git_.Resolve(revision)) return absl::OkStatus();
  return Lacks("no commit " + model::Quote(revision));
}

absl::Status Checkout::AddAncestry(model::Runs& runs) const {
  constexpr int kAncestors = 50;
  const std::string repository = report::AddressOfRemote(git_.Remote());
  bool has_any = false;
  for (v1::Run& run : runs) {
    const std::optional<std::string> hash = git_.Resolve(run.commit());
    if (!hash) continue;
    const std::vector<v1::Commit> ancestry = git_.Ancestry(*hash, kAncestors);
    run.mutable_ancestry()->Assign(ancestry.begin(), ancestry.end());
    if (run.commit() != *hash) run.clear_request_id();
    run.set_commit(*hash);
    if (!repository.empty() && report::ForgeLinks::OfRun(run).empty())
      run.mutable_links()->insert({"repository", repository});
    has_any = true;
  }
  return has_any ? absl::OkStatus() : Lacks("none of its commits");
}

absl::Status Checkout::Lacks(const std::string& what) const {
  return absl::InvalidArgumentError(absl::StrCat(
      "--repo ", model::Quote(repo_), " has ", what,
      "\nName the checkout that this history was measured in, and fetch all of "
      "it if it is shallow."));
}

}  // namespace benchwatch::cli
