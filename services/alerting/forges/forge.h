// A forge is a service that hosts git repositories and their pull requests.
//
// To add one:
//  1. Implement Forge in a file of this folder, as gitlab.cc does.
//  2. Add its kind to services/runtime/destinations.{h,cc}, and to MakeForge.
//  3. Give it a stand-in in tests/e2e/stand_ins.py, and a row in
//     docs/alerts.md.
// That is enough for comments. "Where new things go" in docs/architecture.md
// lists the rest: OIDC, the forge's CI, and the two `init` commands.
#ifndef SERVICES_ALERTING_FORGES_FORGE_H_
#define SERVICES_ALERTING_FORGES_FORGE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "services/alerting/sender.h"

namespace benchwatch::alerting {

struct Repository {
  int64_t id = 0;
  // "owner/name", as it is called now.
  std::string name;
  std::string default_branch;
  // Whether anyone may read it.
  bool is_public = false;
};

// Who writes our comments. Both ids are 0 for an app's token that the operator
// supplies, which cannot look up its app.
struct Account {
  int64_t user_id = 0;
  int64_t app_id = 0;
  std::string name;
};

// What a status is attached to. GitLab also wants a pipeline, or else a branch
// for which it then creates one.
struct StatusTarget {
  std::string commit;
  int64_t pipeline_id = 0;
  std::string branch;
};

struct PullRequest {
  // The hash of its newest commit.
  std::string head;
  bool open = false;
  // Where that commit was pushed. The repository may be a fork.
  int64_t source_repository_id = 0;
  std::string source_branch;
  // Where the head's status goes, if anywhere. For a merged-results pipeline of
  // GitLab's, the commit is a merge, which may be of an earlier head.
  std::optional<StatusTarget> status_target;
};

struct Comment {
  int64_t id = 0;
  std::string body;
  int64_t author_id = 0;
  // The name that the author signs in with.
  std::string author;
  // Whether an app wrote it, rather than a user's account.
  bool by_app = false;
  // That app, if the forge says.
  int64_t app_id = 0;
  // By the forge's clock. They are equal until it is edited.
  absl::Time create_time;
  absl::Time update_time;
};

struct CommitStatus {
  enum State { kPending, kSuccess, kFailure };

  State state = kPending;
  // The name by which a branch rule requires it.
  std::string name;
  std::string description;
  // May be empty.
  std::string link;
};

// One repository. `number` is that of a pull request. Sender::Check says which
// errors are retried. Not thread-safe.
class Forge {
 public:
  virtual ~Forge() = default;

  // Also finds it under an earlier name, unless another has taken that.
  virtual absl::StatusOr<Repository> GetRepository() = 0;
  // Whether we may comment and set statuses. It changes nothing.
  virtual absl::Status CheckWritable() = 0;
  // The commit of the tag, or else the branch, with that name. Empty if there
  // is neither.
  virtual absl::StatusOr<std::string> ResolveRef(const std::string& name) = 0;

  // Whether the comment's author may push to the repository.
  virtual absl::StatusOr<bool> MayAuthorWrite(const Comment& comment) = 0;
  // Why the forge would not tell us that, with the remedy. Empty if it would.
  virtual absl::StatusOr<std::string> WhyRightsAreHidden() { return ""; }

  // These two need the rights of the repository's admin. The webhook reports
  // comments on pull requests.
  virtual absl::StatusOr<bool> HasWebhook(const std::string& url) = 0;
  virtual absl::Status AddWebhook(const std::string& url,
                                  const std::string& secret) = 0;

  virtual absl::StatusOr<PullRequest> GetPullRequest(int number) = 0;
  // The pull request whose merge brought `commit` to `branch`. 0 if there is
  // none, or if the forge does not know the commit.
  virtual absl::StatusOr<int> FindMergedPullRequest(
      const std::string& commit, const std::string& branch) = 0;
  // Setting the same status twice is no error.
  virtual absl::Status SetStatus(const StatusTarget& target,
                                 const CommitStatus& status) = 0;

  virtual absl::StatusOr<Account> GetOwnAccount() = 0;
  // All comments that contain `text`, oldest first.
  virtual absl::StatusOr<std::vector<Comment>> ListComments(
      int number, absl::string_view text) = 0;
  // Nothing if it was deleted.
  virtual absl::StatusOr<std::optional<Comment>> GetComment(int number,
                                                            int64_t id) = 0;
  // Returns the new comment's id.
  virtual absl::StatusOr<int64_t> AddComment(int number,
                                             const std::string& body) = 0;
  virtual absl::Status EditComment(int number, int64_t id,
                                   const std::string& body) = 0;
};

// The forge at the sender's destination, or null if that is no forge. `sender`
// must outlive it.
std::unique_ptr<Forge> MakeForge(Sender& sender);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_FORGES_FORGE_H_
