#include "api/client/archive.h"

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
#include "api/client/connection.h"
#include "benchwatch/v1/transfer.grpc.pb.h"
#include "core/formats/syntax/decoder.h"
#include "core/model/json.h"
#include "core/model/part_arena.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"

namespace benchwatch::client {
namespace {

constexpr absl::Duration kTransferTimeout = absl::Hours(1);

absl::Status AppendPart(const v1::ExportProjectResponse& part,
                        std::string& text) {
  for (const v1::ArchiveRecord& record : part.records()) {
    RETURN_IF_ERROR(model::AppendCompactJson(record, &text));
    text += '\n';
  }
  return absl::OkStatus();
}

absl::Status AppendPart(const v1::ExportCsvResponse& part, std::string& text) {
  for (const std::string& lines : part.text()) text += lines;
  return absl::OkStatus();
}

// Writes the parts that `method` streams to `out`, as text.
template <typename Request, typename Part>
absl::Status Download(Client& server,
                      std::unique_ptr<grpc::ClientReader<Part>> (
                          v1::TransferService::Stub::*method)(
                          grpc::ClientContext*, const Request&),
                      std::ostream& out) {
  Request request;
  request.set_project(server.options().project);
  absl::Status written;
  bool begun = false;
  const absl::Status called = server.connection().Call(
      kTransferTimeout, [&](const auto& channel, grpc::ClientContext* context) {
        // What is written cannot be taken back.
        if (begun) {
          return grpc::Status(grpc::ABORTED,
                              "the export was cut off; repeat it");
        }
        v1::TransferService::Stub stub(channel);
        const auto reader = (stub.*method)(context, request);
        model::PartArena arena;
        for (std::string text; written.ok(); text.clear()) {
          Part& part = arena.Next<Part>();
          if (!reader->Read(&part)) break;
          begun = true;
          written = AppendPart(part, text);
          if (!(out << text).flush()) {
            written = absl::DataLossError(absl::StrCat(
                "the export cannot be written: ", std::strerror(errno)));
          }
        }
        if (!written.ok()) context->TryCancel();
        return reader->Finish();
      });
  return written.ok() ? server.ExplainUnknownProject(called) : written;
}

absl::Status ForEachArchiveLine(std::istream& in, formats::ChunkConsumer take) {
  std::string line;
  RETURN_IF_ERROR(
      formats::Decode(in, [&](absl::string_view text) -> absl::Status {
        for (size_t end = text.find('\n'); end != text.npos;
             end = text.find('\n')) {
          absl::StrAppend(&line, text.substr(0, end));
          text.remove_prefix(end + 1);
          RETURN_IF_ERROR(take(line));
          line.clear();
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
  constexpr size_t kLineBytesInPart = 256 << 10;
  model::PartArena arena;
  auto* part = &arena.Next<v1::ImportProjectRequest>();
  part->set_project(project);
  size_t bytes = 0;
  const auto send = [&] {
    if (!writer.Write(*part)) return absl::CancelledError("the call has ended");
    part = &arena.Next<v1::ImportProjectRequest>();
    bytes = 0;
    return absl::OkStatus();
  };
  int64_t line_number = 0;
  RETURN_IF_ERROR(
      ForEachArchiveLine(in, [&](absl::string_view line) -> absl::Status {
        ++line_number;
        if (bytes >= kLineBytesInPart) RETURN_IF_ERROR(send());
        bytes += line.size();
        absl::Status parsed = model::FromJson(line, part->add_records());
        if (parsed.ok()) return parsed;
        return absl::InvalidArgumentError(absl::StrCat(
            "line ", line_number,
            " of the archive is damaged, or from a later version: ",
            model::Quote(parsed.message())));
      }));
  return send();
}

}  // namespace

absl::Status ExportArchive(Client& server, std::ostream& out) {
  return Download(server, &v1::TransferService::Stub::ExportProject, out);
}

absl::Status ExportCsv(Client& server, std::ostream& out) {
  return Download(server, &v1::TransferService::Stub::ExportCsv, out);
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
