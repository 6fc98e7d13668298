// Writing protobuf's wire format by hand, for lists whose items are serialised
// already.
#ifndef CORE_MODEL_WIRE_FORMAT_H_
#define CORE_MODEL_WIRE_FORMAT_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "google/protobuf/io/coded_stream.h"

namespace benchwatch::model {

// Begins a field that holds a text or a message. Its `size` bytes must follow.
inline void AppendFieldHead(int number, size_t size, std::string& bytes) {
  using google::protobuf::io::CodedOutputStream;
  constexpr uint32_t kLengthDelimited = 2;
  std::array<uint8_t, 10> head = {};
  uint8_t* end = CodedOutputStream::WriteTagToArray(
      number << 3 | kLengthDelimited, head.data());
  end = CodedOutputStream::WriteVarint32ToArray(size, end);
  bytes.append(reinterpret_cast<const char*>(head.data()), end - head.data());
}

}  // namespace benchwatch::model

#endif  // CORE_MODEL_WIRE_FORMAT_H_
