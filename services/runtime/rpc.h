// What all handlers do alike: statuses, paging and streaming.
#ifndef SERVICES_RUNTIME_RPC_H_
#define SERVICES_RUNTIME_RPC_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/model/part_writer.h"
#include "core/model/status_macros.h"
#include "google/protobuf/message.h"
#include "grpcpp/server_context.h"
#include "grpcpp/support/status.h"
#include "storage/database/database.h"
#include "storage/findings/findings.h"
#include "storage/projects/projects.h"

namespace benchwatch::storage {
class PostgresStore;
}  // namespace benchwatch::storage

namespace benchwatch::runtime {

// A handler's answer. A failure's reason goes into the trailer.
grpc::Status Answer(grpc::ServerContext* context, const absl::Status& status);

absl::Status FromGrpc(const grpc::Status& status);

using ProjectBody = absl::FunctionRef<absl::Status(storage::Transaction&,
                                                   const storage::Project&)>;

// Runs `body` in a transaction, if the project exists.
absl::Status ReadProject(storage::Database& database, absl::string_view name,
                         ProjectBody body);
absl::Status WriteProject(storage::Database& database, absl::string_view name,
                          ProjectBody body);

// The same for a reader of the project's runs. `body` starts again if it had to
// wait for memory.
absl::Status ReadStore(
    storage::Database& database, absl::string_view name,
    absl::FunctionRef<absl::Status(storage::PostgresStore&)> body);

// A list request's page size and token. A token holds only for the same filter.
class Paging {
 public:
  template <typename Request>
  static absl::StatusOr<Paging> Of(Request request, int default_size = 100,
                                   int max_size = 1000) {
    const int size = request.page_size();
    const std::string token = request.page_token();
    request.clear_page_size();
    request.clear_page_token();
    return Parse(request, size == 0 ? default_size : std::min(size, max_size),
                 token);
  }

  int size() const { return size_; }
  // Unset on the first page.
  const std::optional<storage::Cursor>& from() const { return from_; }
  // For lists whose cursor is one number.
  int64_t from_id() const { return from_ ? from_->id : 0; }
  // Empty if there is no next page.
  std::string Token(const std::optional<storage::Cursor>& next) const;
  // The same for a list of `total` items whose cursor is an offset.
  std::string TokenAt(int64_t offset, int64_t total) const {
    return offset < total ? Token(storage::Cursor{.id = offset}) : "";
  }

 private:
  static absl::StatusOr<Paging> Parse(const google::protobuf::Message& filter,
                                      int size, const std::string& token);

  std::string filter_digest_;
  int size_ = 0;
  std::optional<storage::Cursor> from_;
};

// Streams `response`, whose list at `items` may be of any length.
template <typename Writer, typename Response, typename Items>
absl::Status WriteInParts(Writer* writer, Response response, Items items) {
  auto all = std::move(*items(response));
  items(response)->Clear();
  model::PartWriter parts(*writer, std::move(response), items);
  for (auto& item : all) RETURN_IF_ERROR(parts.Add(std::move(item)));
  return parts.Flush();
}

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_RPC_H_
