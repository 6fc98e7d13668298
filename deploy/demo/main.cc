// The program that deploy/quickstart measures: it counts distinct numbers in a
// hash table with chains, which grow longer when there are fewer buckets.
#include <cstdio>

constexpr unsigned kBuckets = 2048;
constexpr unsigned kKeys = 8192;
constexpr unsigned kLookups = 6'000'000;

struct Entry {
  unsigned key;
  Entry* next;
};

// A profile can only name a function that is not inlined.
[[gnu::noinline]] bool ChainHas(const Entry* entry, unsigned key) {
  while (entry != nullptr && entry->key != key) entry = entry->next;
  return entry != nullptr;
}

[[gnu::noinline]] unsigned CountDistinct() {
  static Entry entries[kKeys];
  static Entry* buckets[kBuckets];
  unsigned count = 0;
  unsigned state = 1;
  for (unsigned i = 0; i < kLookups; ++i) {
    state = state * 1664525 + 1013904223;
    const unsigned key = (state >> 8) % kKeys;
    Entry*& bucket = buckets[key % kBuckets];
    if (ChainHas(bucket, key)) continue;
    entries[count] = {key, bucket};
    bucket = &entries[count++];
  }
  return count;
}

int main() { std::printf("%u distinct numbers\n", CountDistinct()); }
