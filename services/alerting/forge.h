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

struct ForgePullRequest {
  std::string head;
  bool open = false;
  // On GitLab, what a status is attached to: the source branch, and the head's
  // pipeline or 0.
  std::string branch;
  int64_t pipeline_id = 0;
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
  // On the pull request's head.
  absl::Status SetStatus(const ForgePullRequest& pull_request,
                         const CommitStatus& status);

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
