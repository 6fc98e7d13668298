// GitHub and GitHub Enterprise Server.
#ifndef SERVICES_ALERTING_FORGES_GITHUB_H_
#define SERVICES_ALERTING_FORGES_GITHUB_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "services/alerting/forges/forge.h"
#include "services/alerting/forges/rest_api.h"

namespace benchwatch::alerting {

inline constexpr char kGitHubMediaType[] = "application/vnd.github+json";

class GitHub : public Forge {
 public:
  // Requests name no version of the API, as Enterprise releases differ in the
  // versions that they have.
  explicit GitHub(Sender& sender) : GitHub(sender, kGitHubMediaType) {}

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

 protected:
  // For a forge that copies GitHub's API.
  GitHub(Sender& sender, const char* media_type);

  // Below a commit's path: where its pull requests are listed.
  virtual const char* PullRequestsOfCommit() const { return "/pulls"; }
  // Whether it answers 404 to a write that the account may not make.
  virtual bool HidesRefusedWrites() const { return true; }
  // Whether this answer to GET /user means that the token is an app's.
  virtual bool IsRefusedAsApp(const HttpResponse& response) const {
    return response.status == 403;
  }
  // The members of a new webhook that choose its kind and its events.
  virtual nlohmann::json DescribeWebhook() const;

  RestApi& api() { return api_; }
  const std::string& repository_path() const { return repository_path_; }

 private:
  std::string CommentsPath(int number) const;
  std::string CommentPath(int64_t id) const;

  RestApi api_;
  const std::string repository_path_;
  const int64_t app_id_;
};

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_FORGES_GITHUB_H_
