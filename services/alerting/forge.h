// One repository on GitHub, GitLab or Gitea, whose APIs differ in little more
// than names.
#ifndef SERVICES_ALERTING_FORGE_H_
#define SERVICES_ALERTING_FORGE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "services/alerting/channel.h"

namespace benchwatch::alerting {

// What a status is attached to. GitLab also wants a pipeline, or else a branch
// for which it then creates one.
struct StatusPlace {
  std::string commit;
  int64_t pipeline_id = 0;
  std::string branch;
};

struct ForgePullRequest {
  std::string head;
  bool open = false;
  // Where the head's status goes, if anywhere. For a merged-results pipeline of
  // GitLab's, the commit is a merge, which may be of an earlier head.
  std::optional<StatusPlace> status_place;
};

struct ForgeComment {
  int64_t id = 0;
  std::string body;
  int64_t author_id = 0;
  // Whether a GitHub App wrote it.
  bool by_app = false;
};

struct CommitStatus {
  enum State { kPending, kSuccess, kFailure };

  State state = kPending;
  // What a branch rule knows it by.
  std::string name;
  std::string description;
  // May be empty.
  std::string link;
};

// Errors are those of Channel.
class Forge {
 public:
  explicit Forge(Channel& channel);

  absl::StatusOr<ForgePullRequest> GetPullRequest(int number);
  // The pull request whose merge brought `commit` to `branch`, or 0.
  absl::StatusOr<int> FindMergedPullRequest(const std::string& commit,
                                            const std::string& branch);
  absl::Status SetStatus(const StatusPlace& place, const CommitStatus& status);

  // The token's account, or 0 for a GitHub App, which cannot ask.
  absl::StatusOr<int64_t> GetOwnId();
  // From all pages, those that begin with `prefix`, oldest first.
  absl::StatusOr<std::vector<ForgeComment>> ListComments(
      int number, absl::string_view prefix);
  // Nothing if it was deleted.
  absl::StatusOr<std::optional<ForgeComment>> GetComment(int number,
                                                         int64_t id);
  // Returns its id.
  absl::StatusOr<int64_t> AddComment(int number, const std::string& body);
  absl::Status EditComment(int number, int64_t id, const std::string& body);

 private:
  absl::StatusOr<HttpResponse> Call(const char* method, const std::string& path,
                                    std::string body = "");
  std::string PullRequestPath(int number) const;
  std::string CommentsPath(int number) const;
  std::string CommentPath(int number, int64_t id) const;

  Channel& channel_;
  const bool github_;
  const bool gitlab_;
  // The path below the API's root.
  const std::string repository_;
};

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_FORGE_H_
