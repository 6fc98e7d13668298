#include "services/alerting/culprit.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/model/status_macros.h"
#include "services/alerting/incident_message.h"
#include "services/runtime/rpc.h"
#include "storage/queues/announcements.h"
#include "storage/runs/postgres_store.h"

namespace benchwatch::alerting {
namespace {

// The commits of the incident's range; none if it has a gap or is too long to
// ask the forge about.
std::vector<std::string> SuspectedCommits(
    const model::FirstParentHistory& first_parents,
    const v1::Incident& incident) {
  constexpr int kMostSuspects = 20;
  const std::optional<int> good =
      first_parents.Find(incident.last_good_commit());
  const std::optional<int> bad =
      first_parents.Find(incident.first_bad_commit());
  if (!good || !bad || *bad - *good > kMostSuspects) return {};
  std::vector<std::string> suspects;
  for (int i = *good + 1; i <= *bad; ++i) {
    const v1::Commit& commit = first_parents.commits()[i];
    if (commit.parents().empty() || commit.parents_inferred() ||
        commit.parents(0) != first_parents.commits()[i - 1].revision())
      return {};
    suspects.push_back(commit.revision());
  }
  return suspects;
}

bool PointsAtCode(const v1::Incident& incident) {
  return incident.hardware_changes().empty() && !incident.has_rerun_time() &&
         std::ranges::any_of(incident.findings(),
                             [](const v1::Finding& finding) {
                               return finding.kind() != v1::KIND_SILENCE &&
                                      finding.kind() != v1::KIND_DRIFT;
                             });
}

// The number of the pull request that caused it, or 0 if that is not known.
absl::StatusOr<int> FindCulprit(const ForgeDelivery& delivery,
                                const v1::Incident& incident) {
  if (!PointsAtCode(incident)) return 0;
  std::vector<std::string> suspects;
  RETURN_IF_ERROR(runtime::ReadStore(
      delivery.database, delivery.project, [&](storage::PostgresStore& store) {
        suspects = SuspectedCommits(
            store.index().Branch(incident.branch())->first_parents, incident);
        return absl::OkStatus();
      }));
  int culprit = 0;
  for (const std::string& commit : suspects) {
    ASSIGN_OR_RETURN(const int number, delivery.forge.FindMergedPullRequest(
                                           commit, incident.branch()));
    if (number == 0 || (culprit != 0 && number != culprit)) return 0;
    culprit = number;
  }
  return culprit;
}

// Updates the comment about the incident `id`. Only a new incident gets a new
// comment.
absl::Status WriteIncidentComment(const ForgeDelivery& delivery,
                                  const v1::Notification& notification,
                                  int64_t id, bool is_new) {
  const v1::Incident& incident = notification.incident();
  ASSIGN_OR_RETURN(
      OwnComment comment,
      OwnComment::Load(
          delivery, absl::StrCat("incident ", id, " on ", incident.branch())));
  int number = comment.pull_request();
  if (number == 0 && is_new) {
    ASSIGN_OR_RETURN(number, FindCulprit(delivery, incident));
  }
  if (number == 0) return absl::OkStatus();
  ASSIGN_OR_RETURN(const bool exists, comment.Find(number));
  return exists || is_new
             ? comment.Write(IncidentComment(notification, delivery.links))
             : absl::OkStatus();
}

}  // namespace

absl::Status CommentOnCulprit(const ForgeDelivery& delivery,
                              const v1::Notification& notification) {
  const int64_t own_id = notification.incident().id();
  if (notification.event() == "incident.opened") {
    return WriteIncidentComment(delivery, notification, own_id,
                                /*is_new=*/true);
  }
  std::vector<int64_t> ids;
  RETURN_IF_ERROR(delivery.database.Read(
      [&](storage::Transaction& transaction) -> absl::Status {
        ASSIGN_OR_RETURN(
            ids, storage::ListIncidentAliases(
                     transaction, delivery.destination.project_id, own_id));
        return absl::OkStatus();
      }));
  for (const int64_t id : ids) {
    RETURN_IF_ERROR(
        WriteIncidentComment(delivery, notification, id, /*is_new=*/false));
  }
  return absl::OkStatus();
}

}  // namespace benchwatch::alerting
