// The API of one project on one server, as plain calls.
#ifndef API_CLIENT_CLIENT_H_
#define API_CLIENT_CLIENT_H_

#include <algorithm>
#include <cstdint>
#include <memory>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "api/client/options.h"
#include "benchwatch/v1/ingestion.pb.h"
#include "benchwatch/v1/statistics.pb.h"
#include "core/model/history.h"
#include "core/model/status_macros.h"

namespace benchwatch::client {

class Connection;

// Fills in each request's project and paging, and joins streams and pages.
// Every call is safe to repeat, and is repeated while it is UNAVAILABLE. See
// errors.h for its failures. Not thread-safe.
class Client {
 public:
  // A `limit` that means all.
  static constexpr int kAll = 0;

  // Checks the options, and contacts no one.
  static absl::StatusOr<Client> Create(Options options);

  Client(Client&& other) noexcept;
  Client& operator=(Client&& other) noexcept;
  ~Client();

  const Options& options() const;
  // For calls that stream in ways of their own.
  Connection& connection() { return *connection_; }

  // Stores the runs in batches, each whole or not at all, and returns a receipt
  // for each run. They need request ids, which keep a retry from doubling them.
  // `on_progress` hears what share is stored before each batch.
  absl::StatusOr<v1::UploadRunsResponse> Upload(
      const model::Runs& runs, absl::FunctionRef<void(double)> on_progress);
  absl::Status WaitForAnalysis(const v1::UploadRunsResponse& stored,
                               absl::Duration timeout);
  absl::StatusOr<v1::Comparison> Compare(v1::CompareRequest request);
  absl::StatusOr<v1::Run> GetRun(int64_t run_id);
  absl::StatusOr<v1::SelectRunsResponse> SelectRuns(
      v1::SelectRunsRequest request);

  // Where `limit` cut a list short, its next_page_token is not empty.
  absl::StatusOr<v1::ListRunsResponse> ListRuns(v1::ListRunsRequest request,
                                                int limit);
  absl::StatusOr<v1::ListHistoriesResponse> ListHistories(
      v1::ListHistoriesRequest request);
  absl::StatusOr<v1::ListFindingsResponse> ListFindings(
      v1::ListFindingsRequest request, int limit);
  absl::StatusOr<v1::ListProjectsResponse> ListProjects();

  // Any method that takes one request, chosen by that request's type.
  template <typename Response, typename Request>
  absl::StatusOr<Response> Call(Request request,
                                absl::Duration timeout = kUsualTimeout) {
    Response response;
    RETURN_IF_ERROR(CallAndMerge(request, timeout, &response));
    return response;
  }

  // Merges pages until there are no more, or `count` of the result is `limit`.
  template <typename Request, typename Response>
  absl::StatusOr<Response> List(Request request, int (Response::*count)() const,
                                int limit = kAll) {
    constexpr int kLargestPage = 1000;
    Response whole;
    do {
      request.set_page_size(
          limit == kAll ? kLargestPage
                        : std::min(kLargestPage, limit - (whole.*count)()));
      request.set_page_token(whole.next_page_token());
      whole.clear_next_page_token();
      RETURN_IF_ERROR(CallAndMerge(request, kUsualTimeout, &whole));
    } while (!whole.next_page_token().empty() &&
             (limit == kAll || (whole.*count)() < limit));
    return whole;
  }

  // Where the project is unknown, lists those that exist.
  absl::Status ExplainUnknownProject(const absl::Status& status);

 private:
  static constexpr absl::Duration kUsualTimeout = absl::Minutes(2);

  explicit Client(std::unique_ptr<Connection> connection);

  template <typename Request>
  absl::Status CallAndMerge(Request& request, absl::Duration timeout,
                            google::protobuf::Message* response) {
    if constexpr (requires { request.project(); }) {
      request.set_project(options().project);
    }
    return Invoke(request, timeout, response);
  }

  // Merges the answer into `response`.
  absl::Status Invoke(const google::protobuf::Message& request,
                      absl::Duration timeout,
                      google::protobuf::Message* response);

  std::unique_ptr<Connection> connection_;
};

}  // namespace benchwatch::client

#endif  // API_CLIENT_CLIENT_H_
