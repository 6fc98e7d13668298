#include "services/ingestion/transfer_service.h"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "benchwatch/v1/transfer.grpc.pb.h"
#include "core/model/part_arena.h"
#include "core/model/wire_format.h"
#include "core/report/runs_csv.h"
#include "services/ingestion/archive_import.h"
#include "services/ingestion/spool.h"
#include "services/runtime/topics.h"
#include "storage/runs/archive.h"
#include "storage/runs/run_scan.h"

namespace benchwatch::ingestion {
namespace {

// Gathers the items of a response's one repeated field, and spools them as
// serialised parts of about 128 KiB.
class PartSpooler {
 public:
  PartSpooler(const grpc::ServerContext& context, Spool& spool)
      : context_(context), spool_(spool) {}

  absl::Status Add(absl::string_view item) {
    constexpr size_t kFullPartBytes = 128 << 10;
    if (part_.size() >= kFullPartBytes) RETURN_IF_ERROR(Flush());
    model::AppendFieldHead(/*number=*/1, item.size(), part_);
    part_.append(item.data(), item.size());
    return absl::OkStatus();
  }

  absl::Status Flush() {
    if (context_.IsCancelled())
      return absl::CancelledError("the client cancelled the call");
    RETURN_IF_ERROR(spool_.Add(part_));
    part_.clear();
    return absl::OkStatus();
  }

 private:
  const grpc::ServerContext& context_;
  Spool& spool_;
  std::string part_;
};

absl::Status SpoolArchive(storage::Transaction& transaction,
                          const storage::Project& project, PartSpooler& parts) {
  int64_t count = 0;
  std::string bytes;
  RETURN_IF_ERROR(storage::ReadArchive(transaction, project,
                                       [&](const v1::ArchiveRecord& record) {
                                         ++count;
                                         record.SerializeToString(&bytes);
                                         return parts.Add(bytes);
                                       }));
  v1::ArchiveRecord end;
  end.set_end(count);
  return parts.Add(end.SerializeAsString());
}

absl::Status SpoolCsv(storage::Transaction& transaction,
                      const storage::Project& project, PartSpooler& parts) {
  RETURN_IF_ERROR(parts.Add(report::RunCsvHeading()));
  report::RunCsv csv;
  return storage::ScanRuns(
      transaction, project, {.samples = false},
      {.start =
           [&](const storage::ScannedRun& scanned) {
             csv.StartRun(scanned.run);
             return absl::OkStatus();
           },
       .measurement =
           [&](int64_t series_id, const v1::Series& series,
               v1::Measurement& measured) {
             return parts.Add(csv.Line(series_id, series, measured));
           }});
}

// Reads the project in one transaction, and sends it only after that has ended.
template <typename Response>
absl::Status Export(storage::Database& database,
                    const grpc::ServerContext& context, const std::string& name,
                    decltype(SpoolCsv)* read,
                    grpc::ServerWriter<Response>& writer) {
  std::optional<Spool> spool;
  RETURN_IF_ERROR(database.ReadRestartable(
      [&](storage::Transaction& transaction) -> absl::Status {
        ASSIGN_OR_RETURN(const storage::Project project,
                         storage::FindProject(transaction, name));
        ASSIGN_OR_RETURN(spool, Spool::Create());
        PartSpooler parts(context, *spool);
        RETURN_IF_ERROR(read(transaction, project, parts));
        return parts.Flush();
      }));
  return spool->ForEach([&](const std::string& bytes) {
    // Unknown fields go out as they came, which saves parsing the items.
    Response part;
    part.GetReflection()->MutableUnknownFields(&part)->ParseFromString(bytes);
    return writer.Write(part)
               ? absl::OkStatus()
               : absl::CancelledError("the client cancelled the call");
  });
}

// Returns the project's name. It is that of the first part, as only that one
// was checked against the caller's rights.
absl::StatusOr<std::string> ReceiveArchive(
    storage::Database& database,
    grpc::ServerReader<v1::ImportProjectRequest>& reader, Spool& spool) {
  std::optional<std::string> name;
  model::PartArena arena;
  while (true) {
    auto& part = arena.Next<v1::ImportProjectRequest>();
    if (!reader.Read(&part)) break;
    if (!name) {
      name = part.project();
      // Before all of it is sent in vain.
      absl::Status empty = runtime::ReadProject(database, *name, RequireNoRuns);
      if (!absl::IsNotFound(empty)) RETURN_IF_ERROR(empty);
    }
    RETURN_IF_ERROR(spool.Add(part.SerializeAsString()));
  }
  if (!name) {
    return absl::InvalidArgumentError(
        "the import is empty; send the records of an archive from `benchwatch "
        "export`");
  }
  return *name;
}

absl::Status Import(runtime::Runtime& runtime,
                    grpc::ServerReader<v1::ImportProjectRequest>& reader,
                    v1::ImportProjectResponse& response) {
  ASSIGN_OR_RETURN(Spool spool, Spool::Create());
  ASSIGN_OR_RETURN(const std::string project,
                   ReceiveArchive(runtime.database, reader, spool));
  return runtime.database.Write(
      [&](storage::Transaction& transaction) -> absl::Status {
        ArchiveImport import(transaction,
                             runtime.config.limits.series_per_project);
        RETURN_IF_ERROR(import.Begin(project));
        RETURN_IF_ERROR(spool.ForEach(
            [&](const std::string& part) { return import.AddPart(part); }));
        ASSIGN_OR_RETURN(response, import.Finish());
        return absl::OkStatus();
      });
}

class TransferService final : public v1::TransferService::Service {
 public:
  explicit TransferService(runtime::Runtime& runtime) : runtime_(runtime) {}

  grpc::Status ExportProject(
      grpc::ServerContext* context, const v1::ExportProjectRequest* request,
      grpc::ServerWriter<v1::ExportProjectResponse>* writer) override {
    return runtime::Answer(
        context, Export(runtime_.database, *context, request->project(),
                        SpoolArchive, *writer));
  }

  grpc::Status ExportCsv(
      grpc::ServerContext* context, const v1::ExportCsvRequest* request,
      grpc::ServerWriter<v1::ExportCsvResponse>* writer) override {
    return runtime::Answer(
        context, Export(runtime_.database, *context, request->project(),
                        SpoolCsv, *writer));
  }

  grpc::Status ImportProject(
      grpc::ServerContext* context,
      grpc::ServerReader<v1::ImportProjectRequest>* reader,
      v1::ImportProjectResponse* response) override {
    const absl::Status status = Import(runtime_, *reader, *response);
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
