// Finds names in a list that someone else keeps.
#ifndef CORE_MODEL_NAME_INDEX_H_
#define CORE_MODEL_NAME_INDEX_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"

namespace benchwatch::model {

// It holds eight bytes for each name and no copy, so that the index of a long
// history stays in the processor's cache. `name_at(place)` gives a name.
class NameIndex {
 public:
  void Reserve(size_t count) { places_.reserve(count); }

  template <typename Name, typename NameAt>
  std::optional<int> Find(const Name& name, NameAt name_at) const {
    for (uint32_t key = absl::Hash<Name>()(name);; ++key) {
      const auto found = places_.find(key);
      if (found == places_.end()) return std::nullopt;
      if (name_at(found->second) == name) return found->second;
    }
  }

  // The place of `name`, which is `place` unless it had one.
  template <typename Name, typename NameAt>
  int Insert(const Name& name, int place, NameAt name_at) {
    for (uint32_t key = absl::Hash<Name>()(name);; ++key) {
      const auto [entry, added] = places_.try_emplace(key, place);
      if (added || name_at(entry->second) == name) return entry->second;
    }
  }

 private:
  // By the name's hash, or where that is taken, the next number that is not.
  absl::flat_hash_map<uint32_t, int> places_;
};

}  // namespace benchwatch::model

#endif  // CORE_MODEL_NAME_INDEX_H_
