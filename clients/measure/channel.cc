#include "clients/measure/channel.h"

#include <sys/socket.h>

#include <cerrno>
#include <cstring>
#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace benchwatch::measure {
namespace {

// Followed by the directory, the words and the variables, with NULs between.
struct RequestHeader {
  absl::Duration timeout;
  size_t word_count = 0;
  size_t text_bytes = 0;
  std::optional<PerfEvent> event;
  bool hindered = false;
};

// One byte that carries two descriptors to the other process.
struct DescriptorMessage {
  char byte = 0;
  iovec part = {&byte, 1};
  alignas(cmsghdr) char control[CMSG_SPACE(2 * sizeof(int))] = {};
  msghdr message = {.msg_iov = &part,
                    .msg_iovlen = 1,
                    .msg_control = control,
                    .msg_controllen = sizeof control};
};

template <typename Byte, typename Transfer>
bool TransferAll(Transfer transfer, int socket, Byte* bytes, size_t size) {
  while (size > 0) {
    const ssize_t done = transfer(socket, bytes, size, MSG_NOSIGNAL);
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) return false;
    bytes += done;
    size -= done;
  }
  return true;
}

bool SendBytes(int socket, const void* bytes, size_t size) {
  return TransferAll(send, socket, static_cast<const char*>(bytes), size);
}

bool ReceiveBytes(int socket, void* bytes, size_t size) {
  return TransferAll(recv, socket, static_cast<char*>(bytes), size);
}

bool SendDescriptors(int socket, const Request& request) {
  const int numbers[] = {request.out.get(), request.err.get()};
  DescriptorMessage envelope;
  cmsghdr* control = CMSG_FIRSTHDR(&envelope.message);
  control->cmsg_level = SOL_SOCKET;
  control->cmsg_type = SCM_RIGHTS;
  control->cmsg_len = CMSG_LEN(sizeof numbers);
  std::memcpy(CMSG_DATA(control), numbers, sizeof numbers);
  return sendmsg(socket, &envelope.message, MSG_NOSIGNAL) == 1;
}

bool ReceiveDescriptors(int socket, Request& request) {
  int numbers[2];
  DescriptorMessage envelope;
  if (recvmsg(socket, &envelope.message, MSG_CMSG_CLOEXEC) != 1) return false;
  const cmsghdr* control = CMSG_FIRSTHDR(&envelope.message);
  if (control == nullptr || control->cmsg_len != CMSG_LEN(sizeof numbers)) {
    return false;
  }
  std::memcpy(numbers, CMSG_DATA(control), sizeof numbers);
  request.out = Descriptor(numbers[0]);
  request.err = Descriptor(numbers[1]);
  return true;
}

}  // namespace

bool SendRequest(int socket, const Request& request) {
  const Process& process = request.process;
  std::vector<absl::string_view> texts = {process.directory};
  texts.insert(texts.end(), process.words.begin(), process.words.end());
  texts.insert(texts.end(), process.variables.begin(), process.variables.end());
  const std::string text = absl::StrJoin(texts, absl::string_view("\0", 1));
  const RequestHeader header = {process.timeout, process.words.size(),
                                text.size(), process.event, process.hindered};
  return SendDescriptors(socket, request) &&
         SendBytes(socket, &header, sizeof header) &&
         SendBytes(socket, text.data(), text.size());
}

std::optional<Request> ReceiveRequest(int socket) {
  Request request;
  RequestHeader header;
  if (!ReceiveDescriptors(socket, request) ||
      !ReceiveBytes(socket, &header, sizeof header)) {
    return std::nullopt;
  }
  std::string text(header.text_bytes, '\0');
  if (!ReceiveBytes(socket, text.data(), text.size())) return std::nullopt;
  const std::vector<std::string> texts = absl::StrSplit(text, '\0');
  const auto words_end = texts.begin() + 1 + header.word_count;
  request.process = {.words = {texts.begin() + 1, words_end},
                     .directory = texts.front(),
                     .variables = {words_end, texts.end()},
                     .timeout = header.timeout,
                     .event = header.event,
                     .hindered = header.hindered};
  return request;
}

bool SendProcessResult(int socket, const ProcessResult& ending) {
  return SendBytes(socket, &ending, sizeof ending);
}

std::optional<ProcessResult> ReceiveProcessResult(int socket) {
  ProcessResult ending;
  if (!ReceiveBytes(socket, &ending, sizeof ending)) return std::nullopt;
  return ending;
}

}  // namespace benchwatch::measure
