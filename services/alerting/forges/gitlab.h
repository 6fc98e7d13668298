// GitLab, which calls pull requests merge requests, and comments notes.
#ifndef SERVICES_ALERTING_FORGES_GITLAB_H_
#define SERVICES_ALERTING_FORGES_GITLAB_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "services/alerting/forges/forge.h"
#include "services/alerting/forges/rest_api.h"

namespace benchwatch::alerting {

class GitLab final : public Forge {
 public:
  explicit GitLab(Sender& sender);

  absl::StatusOr<Repository> GetRepository() override;
  absl::Status CheckWritable() override;
  absl::StatusOr<std::string> ResolveRef(const std::string& name) override;
  absl::StatusOr<bool> MayAuthorWrite(const Comment& comment) override;
  absl::StatusOr<bool> HasWebhook(const std::string& url) override;
  absl::Status AddWebhook(const std::string& url,
                          const std::string& secret) override;
  absl::StatusOr<PullRequest> GetPullRequest(int number) override;
  absl::StatusOr<int> FindMergedPullRequest(const std::string& commit,
                                            const std::string& branch) override;
  absl::Status SetStatus(const StatusTarget& target,
                         const CommitStatus& status) override;
  absl::StatusOr<Account> GetOwnAccount() override;
  absl::StatusOr<std::vector<Comment>> ListComments(
      int number, absl::string_view text) override;
  absl::StatusOr<std::optional<Comment>> GetComment(int number,
                                                    int64_t id) override;
  absl::StatusOr<int64_t> AddComment(int number,
                                     const std::string& body) override;
  absl::Status EditComment(int number, int64_t id,
                           const std::string& body) override;

 private:
  std::string MergeRequestPath(int number) const;
  std::string NotePath(int number, int64_t id) const;

  RestApi api_;
  const std::string project_path_;
};

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_FORGES_GITLAB_H_
