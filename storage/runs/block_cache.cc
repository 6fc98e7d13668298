#include "storage/runs/block_cache.h"

#include <optional>

namespace benchwatch::storage {
namespace {

size_t MemoryOf(const RunBlocks& blocks) {
  constexpr size_t kBytesAnEntry = 200;
  size_t bytes = kBytesAnEntry;
  for (const auto& [number, block] : blocks) {
    bytes += sizeof block + block.flags.capacity() + block.trials.capacity() +
             block.values.capacity() * sizeof(std::optional<double>) +
             block.statuses.capacity() * sizeof(std::optional<int>);
  }
  return bytes;
}

}  // namespace

bool BlockCache::HasRoomFor(double runs, const RunBlocks& typical) const {
  return runs * static_cast<double>(MemoryOf(typical)) <=
         static_cast<double>(most_bytes_);
}

std::shared_ptr<const RunBlocks> BlockCache::Find(const Key& key) {
  const absl::MutexLock lock(&mutex_);
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->second;
}

void BlockCache::Add(const Key& key, std::shared_ptr<const RunBlocks> blocks) {
  const absl::MutexLock lock(&mutex_);
  if (by_key_.contains(key)) return;
  bytes_ += MemoryOf(*blocks);
  by_key_[key] = entries_.emplace(entries_.begin(), key, std::move(blocks));
  while (bytes_ > most_bytes_) {
    bytes_ -= MemoryOf(*entries_.back().second);
    by_key_.erase(entries_.back().first);
    entries_.pop_back();
  }
}

}  // namespace benchwatch::storage
