#include "services/alerting/revisions.h"

#include <optional>

#include "absl/time/clock.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "re2/re2.h"
#include "services/alerting/bound_destination.h"
#include "services/alerting/link.h"

namespace benchwatch::alerting {
namespace {

// Not HEAD~3 and the like, which mean something only in the caller's checkout.
bool MayNameRef(const std::string& name) {
  return name != "HEAD" &&
         RE2::FullMatch(
             name,
             R"([^-.[:cntrl:] ~^:?*\[\\][^[:cntrl:] ~^:?*\[\\]{0,254})") &&
         !RE2::PartialMatch(name, R"(\.\.|@\{)");
}

}  // namespace

absl::Status RevisionResolver::Resolve(
    const v1::ResolveRevisionRequest& request,
    v1::ResolveRevisionResponse* response) {
  if (!MayNameRef(request.name())) return absl::OkStatus();
  ASSIGN_OR_RETURN(*response->mutable_commit(), RecallOrAdmit(request));
  if (!response->commit().empty()) return absl::OkStatus();
  std::optional<Link> link;
  const absl::Status linked =
      LinkToRepository(runtime_, request.project(), tokens_, link);
  if (model::ReasonOf(linked) == kNoRepository) {
    const absl::MutexLock lock(&mutex_);
    recent_.erase(request.project());
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(linked);
  const auto commit = link->forge->ResolveRef(request.name());
  if (!commit.ok()) return ForgeFailed(commit.status());
  response->set_commit(*commit);
  const absl::MutexLock lock(&mutex_);
  recent_[request.project()].commits[request.name()] = *commit;
  return absl::OkStatus();
}

absl::StatusOr<std::string> RevisionResolver::RecallOrAdmit(
    const v1::ResolveRevisionRequest& request) {
  constexpr absl::Duration kPeriod = absl::Minutes(5);
  constexpr int kMostLookUps = 20;
  const absl::MutexLock lock(&mutex_);
  if (const absl::Time now = absl::Now(); now >= period_end_) {
    recent_.clear();
    period_end_ = now + kPeriod;
  }
  Recent& recent = recent_[request.project()];
  const auto known = recent.commits.find(request.name());
  if (known != recent.commits.end() && !known->second.empty())
    return known->second;
  if (recent.look_ups >= kMostLookUps) {
    return absl::ResourceExhaustedError(
        "too many names were looked up on the forge; try again in five "
        "minutes");
  }
  ++recent.look_ups;
  return "";
}

}  // namespace benchwatch::alerting
