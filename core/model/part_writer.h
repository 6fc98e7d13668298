// Streams a list of any length in parts that gRPC's default limit admits.
#ifndef CORE_MODEL_PART_WRITER_H_
#define CORE_MODEL_PART_WRITER_H_

#include <cstddef>
#include <utility>

#include "absl/status/status.h"

namespace benchwatch::model {

// `Writer` is a stream of messages, and `Items` gives the list in a message.
// The first part is `first` with items added; later ones hold only items.
// Cancelled if the other end no longer reads.
template <typename Writer, typename Message, typename Items>
class PartWriter {
 public:
  PartWriter(Writer& writer, Message first, Items items)
      : writer_(writer), part_(std::move(first)), items_(std::move(items)) {}

  template <typename Item>
  absl::Status Add(Item item) {
    constexpr size_t kFullPartBytes = 1 << 20;
    absl::Status status = bytes_ < kFullPartBytes ? absl::OkStatus() : Flush();
    bytes_ += item.ByteSizeLong();
    *items_(part_)->Add() = std::move(item);
    return status;
  }

  // Sends what is held. It must follow the last item.
  absl::Status Flush() {
    if (!writer_.Write(part_))
      return absl::CancelledError("the other end has gone");
    part_.Clear();
    bytes_ = 0;
    return absl::OkStatus();
  }

 private:
  Writer& writer_;
  Message part_;
  Items items_;
  size_t bytes_ = 0;
};

}  // namespace benchwatch::model

#endif  // CORE_MODEL_PART_WRITER_H_
