// The JSON requests and answers that the forges' REST APIs have in common.
#ifndef SERVICES_ALERTING_FORGES_REST_API_H_
#define SERVICES_ALERTING_FORGES_REST_API_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "nlohmann/json.hpp"
#include "services/alerting/forges/forge.h"
#include "services/alerting/sender.h"

namespace benchwatch::alerting {

// The value at a JSON pointer, such as "/head/sha". Empty or 0 if it is absent
// or has another type.
std::string TextAt(const nlohmann::json& json, const char* pointer);
int64_t IntegerAt(const nlohmann::json& json, const char* pointer);
std::optional<bool> TruthAt(const nlohmann::json& json, const char* pointer);
// The same for a time in RFC 3339, or else the Unix epoch.
absl::Time TimeAt(const nlohmann::json& json, const char* pointer);

// For a 2xx answer that lacks what the API promises.
absl::Status UnexpectedAnswerError(absl::string_view action);

// Paths start at the API's root. An `action`, such as "set the status",
// completes "could not ..." in an error.
class RestApi {
 public:
  using CommentParser = Comment (*)(const nlohmann::json&);
  using PullRequestParser = PullRequest (*)(const nlohmann::json&);

  // `media_type` is sent as the Accept header.
  RestApi(Sender& sender, const char* media_type)
      : sender_(sender), media_type_(media_type) {}

  // Returns the answer whatever its status. A null `body` is not sent.
  absl::StatusOr<HttpResponse> Send(const char* method, const std::string& path,
                                    const nlohmann::json& body = nullptr);
  // The JSON of a 2xx answer. Any other answer is an error.
  absl::StatusOr<nlohmann::json> Parse(const HttpResponse& response,
                                       absl::string_view action) const;
  // GETs the JSON at `path`, which is null if the answer is 404.
  absl::StatusOr<nlohmann::json> Find(const std::string& path,
                                      absl::string_view action);
  // As Parse, for an answer of which only the id matters.
  absl::StatusOr<int64_t> ParseId(const HttpResponse& response,
                                  absl::string_view action) const;
  // From an answer to GET /user. `name_at` is a JSON pointer.
  absl::StatusOr<Account> ParseAccount(const HttpResponse& response,
                                       const char* name_at) const;

  // These do the work of Forge's methods, given the forge's own path.
  absl::StatusOr<Repository> GetRepository(const std::string& path,
                                           const char* name_at);
  // `statuses_path` lacks only the commit, and `comments_path` is of a pull
  // request that does not exist. With `hides_refusals`, 404 means 403.
  absl::Status CheckWritable(const std::string& statuses_path,
                             const std::string& comments_path,
                             bool hides_refusals);
  absl::StatusOr<bool> HasWebhook(const std::string& path, const char* url_at,
                                  const std::string& url);
  absl::Status AddWebhook(const std::string& path,
                          const nlohmann::json& webhook);
  absl::StatusOr<PullRequest> GetPullRequest(const std::string& path,
                                             PullRequestParser parse);
  // An array, which is empty if the forge does not know the commit.
  absl::StatusOr<nlohmann::json> ListPullRequestsOfCommit(
      const std::string& path);
  // `path` has a query, to which the page's number is added.
  absl::StatusOr<std::vector<Comment>> ListComments(const std::string& path,
                                                    absl::string_view text,
                                                    CommentParser parse);
  absl::StatusOr<std::optional<Comment>> GetComment(const std::string& path,
                                                    CommentParser parse);
  absl::StatusOr<int64_t> AddComment(const std::string& path,
                                     const std::string& body);
  absl::Status EditComment(const char* method, const std::string& path,
                           const std::string& body);

 private:
  Sender& sender_;
  const char* media_type_;
};

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_FORGES_REST_API_H_
