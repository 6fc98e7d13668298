#include "services/runtime/raw_request.h"

#include <cstddef>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "core/model/reason.h"
#include "google/protobuf/io/coded_stream.h"
#include "grpcpp/support/proto_buffer_reader.h"

namespace benchwatch::runtime {
namespace {

using ::google::protobuf::io::CodedInputStream;

// A field starts with a tag, which holds its number and its wire type. See
// https://protobuf.dev/programming-guides/encoding/.
enum class WireType {
  kVarint = 0,
  kFixed64 = 1,
  kLengthDelimited = 2,
  kStartGroup = 3,
  kFixed32 = 5,
};
WireType WireTypeOf(uint32_t tag) { return static_cast<WireType>(tag & 7); }
int FieldNumberOf(uint32_t tag) { return static_cast<int>(tag >> 3); }

// False if the value is malformed or a group, which the API does not use.
bool SkipValue(uint32_t tag, CodedInputStream& input) {
  uint64_t number = 0;
  int length = 0;
  switch (WireTypeOf(tag)) {
    case WireType::kVarint:
      return input.ReadVarint64(&number);
    case WireType::kFixed64:
      return input.Skip(8);
    case WireType::kLengthDelimited:
      return input.ReadVarintSizeAsInt(&length) && input.Skip(length);
    case WireType::kFixed32:
      return input.Skip(4);
    default:
      return false;
  }
}

// An empty trial takes 2 bytes on the wire, and about 100 once it is parsed.
constexpr int64_t kMostFields = 2'000'000;

// Counts on from `count`, at every depth, until that is beyond kMostFields. A
// packed list is one field. What is malformed is left for the parser to refuse.
// NOLINTNEXTLINE(misc-no-recursion): no request type contains itself.
bool CountFields(const google::protobuf::Descriptor& type,
                 CodedInputStream& input, int64_t& count) {
  while (const uint32_t tag = input.ReadTag()) {
    // The API has no groups, and skipping one would leave its fields uncounted.
    if (WireTypeOf(tag) == WireType::kStartGroup) count = kMostFields;
    if (++count > kMostFields) return false;
    const auto* field = type.FindFieldByNumber(FieldNumberOf(tag));
    if (field == nullptr || field->message_type() == nullptr ||
        WireTypeOf(tag) != WireType::kLengthDelimited) {
      if (!SkipValue(tag, input)) return false;
      continue;
    }
    const auto outer = input.ReadLengthAndPushLimit();
    if (!CountFields(*field->message_type(), input, count)) return false;
    input.PopLimit(outer);
  }
  return true;
}

bool HasTooManyFields(const google::protobuf::Descriptor& type,
                      grpc::ByteBuffer& request) {
  // Each takes two bytes at least.
  if (request.Length() <= 2 * kMostFields) return false;
  grpc::ProtoBufferReader reader(&request);
  CodedInputStream input(&reader);
  int64_t count = 0;
  CountFields(type, input, count);
  return count > kMostFields;
}

absl::Status RequestTooLarge(const std::string& message) {
  return model::WithReason(absl::InvalidArgumentError(message),
                           "REQUEST_TOO_LARGE");
}

}  // namespace

absl::Status RequireRequestFits(const RequestLimit& limit,
                                grpc::ByteBuffer request) {
  if (request.Length() > static_cast<size_t>(limit.mebibytes) << 20) {
    return RequestTooLarge(absl::StrCat(
        "the request has ", request.Length(), " bytes, and this call takes ",
        limit.mebibytes,
        " MiB at most; send less at a time, and large runs with UploadRuns"));
  }
  if (!HasTooManyFields(*limit.type, request)) return absl::OkStatus();
  return RequestTooLarge(absl::StrCat("the request has more than ", kMostFields,
                                      " fields; send it in smaller parts"));
}

absl::StatusOr<std::string> ProjectOfRequest(grpc::ByteBuffer request) {
  grpc::ProtoBufferReader reader(&request);
  CodedInputStream input(&reader);
  std::string project;
  bool whole = true;
  while (const uint32_t tag = whole ? input.ReadTag() : 0) {
    int length = 0;
    whole =
        FieldNumberOf(tag) == 1 && WireTypeOf(tag) == WireType::kLengthDelimited
            ? input.ReadVarintSizeAsInt(&length) &&
                  input.ReadString(&project, length)
            : SkipValue(tag, input);
  }
  if (whole && input.ConsumedEntireMessage()) return project;
  return absl::InvalidArgumentError(
      "the request is not a protobuf message of this API; build the client "
      "from its .proto files");
}

}  // namespace benchwatch::runtime
