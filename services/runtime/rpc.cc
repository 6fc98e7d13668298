#include "services/runtime/rpc.h"

#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/model/digest.h"
#include "core/model/reason.h"
#include "core/model/text.h"
#include "storage/runs/postgres_store.h"

namespace benchwatch::runtime {
namespace {

auto InProject(absl::string_view name, storage::ProjectLock lock,
               ProjectBody body) {
  return [name, lock, body](storage::Transaction& transaction) -> absl::Status {
    ASSIGN_OR_RETURN(const storage::Project project,
                     storage::FindProject(transaction, name, lock));
    return body(transaction, project);
  };
}

}  // namespace

grpc::Status Answer(grpc::ServerContext* context, const absl::Status& status) {
  if (status.ok()) return grpc::Status::OK;
  context->AddTrailingMetadata(model::kReasonKey, model::ReasonOf(status));
  // Trailers hold 8 KB, and each byte may be sent as three.
  return {static_cast<grpc::StatusCode>(status.code()),
          model::ToStorableText(status.message(), 2000)};
}

absl::Status FromGrpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()),
          status.error_message()};
}

absl::Status ReadProject(storage::Database& database, absl::string_view name,
                         ProjectBody body) {
  return database.Read(InProject(name, storage::ProjectLock::kNone, body));
}

absl::Status ReadStore(
    storage::Database& database, absl::string_view name,
    absl::FunctionRef<absl::Status(storage::PostgresStore&)> body) {
  const auto read = [&](storage::Transaction& transaction,
                        const storage::Project& project) -> absl::Status {
    ASSIGN_OR_RETURN(auto store,
                     storage::PostgresStore::Open(transaction, project));
    return body(store);
  };
  return database.ReadRestartable(
      InProject(name, storage::ProjectLock::kNone, read));
}

absl::Status WriteProject(storage::Database& database, absl::string_view name,
                          ProjectBody body) {
  return database.Write(InProject(name, storage::ProjectLock::kShared, body));
}

absl::StatusOr<Paging> Paging::Parse(const google::protobuf::Message& filter,
                                     int size, const std::string& token) {
  if (size < 0) {
    return absl::InvalidArgumentError(
        "page_size is negative; give 0 for the default");
  }
  Paging paging;
  paging.size_ = size;
  paging.filter_digest_ = model::Digest()
                              .AddText(filter.GetTypeName())
                              .AddText(filter.SerializeAsString())
                              .Finish()
                              .substr(0, 8);
  if (token.empty()) return paging;

  std::string text;
  absl::WebSafeBase64Unescape(token, &text);
  const std::vector<absl::string_view> parts = absl::StrSplit(text, ' ');
  int position = 0;
  int64_t id = 0;
  if (parts.size() != 3 || parts[0] != paging.filter_digest_ ||
      !absl::SimpleAtoi(parts[1], &position) ||
      !absl::SimpleAtoi(parts[2], &id) || id < 0) {
    return model::WithReason(
        absl::InvalidArgumentError(
            "page_token is not from an earlier page of this same request; keep "
            "the other fields unchanged, or start again without it"),
        "BAD_PAGE_TOKEN");
  }
  paging.from_ = {position, id};
  return paging;
}

std::string Paging::Token(const std::optional<storage::Cursor>& next) const {
  if (!next) return "";
  return absl::WebSafeBase64Escape(
      absl::StrCat(filter_digest_, " ", next->position, " ", next->id));
}

}  // namespace benchwatch::runtime
