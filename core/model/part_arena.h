// Memory for the parts of a stream, one at a time.
#ifndef CORE_MODEL_PART_ARENA_H_
#define CORE_MODEL_PART_ARENA_H_

#include <cstddef>
#include <memory>

#include "google/protobuf/arena.h"

namespace benchwatch::model {

// Parts of up to about 128 KiB all use the same memory, which so stays in the
// processor's cache and is taken from the system only once.
class PartArena {
 public:
  // Destroys the part before it.
  template <typename Part>
  Part& Next() {
    arena_.Reset();
    return *google::protobuf::Arena::CreateMessage<Part>(&arena_);
  }

 private:
  static constexpr size_t kBlockBytes = 2 << 20;

  const std::unique_ptr<char[]> block_ =
      std::make_unique_for_overwrite<char[]>(kBlockBytes);
  google::protobuf::Arena arena_{block_.get(), kBlockBytes};
};

}  // namespace benchwatch::model

#endif  // CORE_MODEL_PART_ARENA_H_
