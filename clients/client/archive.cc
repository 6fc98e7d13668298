#include "clients/client/archive.h"

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <istream>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "benchwatch/v1/transfer.grpc.pb.h"
#include "clients/client/connection.h"
#include "core/formats/decoder.h"
#include "core/model/part_writer.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "google/protobuf/util/json_util.h"

namespace benchwatch::client {
namespace {

constexpr absl::Duration kTransferTimeout = absl::Hours(1);

absl::Status WriteRecords(const v1::ExportProjectResponse& part,
                          std::ostream& out) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  for (const v1::ArchiveRecord& record : part.records()) {
    std::string line;
    if (const auto printed =
            google::protobuf::util::MessageToJsonString(record, &line, options);
        !printed.ok()) {
      return absl::DataLossError(printed.ToString());
    }
    out << line << '\n';
  }
  return out.flush()
             ? absl::OkStatus()
             : absl::DataLossError(absl::StrCat(
                   "the archive cannot be written: ", std::strerror(errno)));
}

absl::Status ForEachArchiveLine(std::istream& in, formats::ChunkConsumer take) {
  std::string line;
  RETURN_IF_ERROR(
      formats::Decode(in, [&](absl::string_view text) -> absl::Status {
        for (size_t end = text.find('\n'); end != text.npos;
             end = text.find('\n')) {
          absl::StrAppend(&line, text.substr(0, end));
          text.remove_prefix(end + 1);
          RETURN_IF_ERROR(take(std::exchange(line, {})));
        }
        absl::StrAppend(&line, text);
        return absl::OkStatus();
      }));
  return line.empty() ? absl::OkStatus() : take(line);
}

// An unknown field is an error, as it would be lost. Cancelled if the server
// has ended the call, whose status then has the cause.
absl::Status SendRecords(std::istream& in, const std::string& project,
                         grpc::ClientWriter<v1::ImportProjectRequest>& writer) {
  v1::ImportProjectRequest first;
  first.set_project(project);
  model::PartWriter parts(writer, std::move(first),
                          [](auto& part) { return part.mutable_records(); });
  int64_t line_number = 0;
  RETURN_IF_ERROR(ForEachArchiveLine(in, [&](absl::string_view line) {
    ++line_number;
    v1::ArchiveRecord record;
    const auto parsed =
        google::protobuf::util::JsonStringToMessage(std::string(line), &record);
    if (parsed.ok()) return parts.Add(std::move(record));
    return absl::InvalidArgumentError(
        absl::StrCat("line ", line_number,
                     " of the archive is damaged, or from a later version: ",
                     model::Quote(parsed.ToString())));
  }));
  return parts.Flush();
}

}  // namespace

absl::Status ExportArchive(Client& server, std::ostream& out) {
  v1::ExportProjectRequest request;
  request.set_project(server.options().project);
  absl::Status written;
  const absl::Status called = server.connection().TryOnce(
      kTransferTimeout, [&](const auto& channel, grpc::ClientContext* context) {
        v1::TransferService::Stub stub(channel);
        const auto reader = stub.ExportProject(context, request);
        for (v1::ExportProjectResponse part;
             written.ok() && reader->Read(&part);) {
          written = WriteRecords(part, out);
        }
        if (!written.ok()) context->TryCancel();
        return reader->Finish();
      });
  return written.ok() ? called : written;
}

bool IsArchive(const std::string& path) {
  constexpr absl::string_view kBeginning = R"({"archive":)";
  std::error_code unknown;
  if (!std::filesystem::is_regular_file(path, unknown)) return false;
  std::ifstream file(path, std::ios::binary);
  std::string start;
  formats::Decode(file, [&](absl::string_view text) {
    absl::StrAppend(&start, text);
    return start.size() < kBeginning.size() ? absl::OkStatus()
                                            : absl::CancelledError("enough");
  }).IgnoreError();
  return absl::StartsWith(start, kBeginning);
}

absl::StatusOr<v1::ImportProjectResponse> ImportArchive(
    Client& server, const std::string& path) {
  std::ifstream in(path, std::ios::binary);
  v1::ImportProjectResponse response;
  absl::Status read;
  const absl::Status called = server.connection().TryOnce(
      kTransferTimeout, [&](const auto& channel, grpc::ClientContext* context) {
        v1::TransferService::Stub stub(channel);
        const auto writer = stub.ImportProject(context, &response);
        read = SendRecords(in, server.options().project, *writer);
        if (absl::IsCancelled(read)) read = absl::OkStatus();
        if (!read.ok()) context->TryCancel();
        writer->WritesDone();
        return writer->Finish();
      });
  RETURN_IF_ERROR(At(path, read));
  RETURN_IF_ERROR(called);
  return response;
}

}  // namespace benchwatch::client
