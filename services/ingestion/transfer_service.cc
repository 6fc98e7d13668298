#include "services/ingestion/transfer_service.h"

#include <cstdint>
#include <utility>

#include "benchwatch/v1/transfer.grpc.pb.h"
#include "core/model/part_writer.h"
#include "services/ingestion/archive_import.h"
#include "services/runtime/topics.h"
#include "storage/archive.h"

namespace benchwatch::ingestion {
namespace {

absl::Status SendArchive(
    storage::Transaction& transaction, const storage::Project& project,
    grpc::ServerWriter<v1::ExportProjectResponse>& writer) {
  model::PartWriter parts(writer, v1::ExportProjectResponse(),
                          [](auto& part) { return part.mutable_records(); });
  int64_t count = 0;
  RETURN_IF_ERROR(
      storage::ReadArchive(transaction, project, [&](v1::ArchiveRecord record) {
        ++count;
        return parts.Add(std::move(record));
      }));
  v1::ArchiveRecord end;
  end.set_end(count);
  RETURN_IF_ERROR(parts.Add(std::move(end)));
  return parts.Flush();
}

absl::Status ReceiveArchive(
    storage::Transaction& transaction, int64_t series_limit,
    grpc::ServerReader<v1::ImportProjectRequest>& reader,
    v1::ImportProjectResponse& response) {
  v1::ImportProjectRequest part;
  if (!reader.Read(&part))
    return absl::InvalidArgumentError("the import is empty");
  ArchiveImport import(transaction, series_limit);
  RETURN_IF_ERROR(import.Begin(part.project()));
  do {
    for (v1::ArchiveRecord& record : *part.mutable_records()) {
      RETURN_IF_ERROR(import.Add(std::move(record)));
    }
  } while (reader.Read(&part));
  ASSIGN_OR_RETURN(response, import.Finish());
  return absl::OkStatus();
}

class TransferService final : public v1::TransferService::Service {
 public:
  explicit TransferService(runtime::Runtime& runtime) : runtime_(runtime) {}

  grpc::Status ExportProject(
      grpc::ServerContext* context, const v1::ExportProjectRequest* request,
      grpc::ServerWriter<v1::ExportProjectResponse>* writer) override {
    const auto read = [&](storage::Transaction& transaction,
                          const storage::Project& project) {
      return SendArchive(transaction, project, *writer);
    };
    return runtime::Answer(
        context,
        runtime::ReadProject(runtime_.database, request->project(), read));
  }

  grpc::Status ImportProject(
      grpc::ServerContext* context,
      grpc::ServerReader<v1::ImportProjectRequest>* reader,
      v1::ImportProjectResponse* response) override {
    bool begun = false;
    const absl::Status status =
        runtime_.database.Write([&](storage::Transaction& transaction) {
          // A second try would begin in the middle of the stream, and take the
          // project's name from a part that was not checked.
          if (std::exchange(begun, true)) {
            return absl::UnavailableError(
                "the import met another write; try again");
          }
          return ReceiveArchive(transaction,
                                runtime_.config.limits.series_per_project,
                                *reader, *response);
        });
    runtime_.relay.Wake(runtime::kAnalyzeTopic);
    return runtime::Answer(context, status);
  }

 private:
  runtime::Runtime& runtime_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeTransferService(runtime::Runtime& runtime) {
  return std::make_unique<TransferService>(runtime);
}

}  // namespace benchwatch::ingestion
