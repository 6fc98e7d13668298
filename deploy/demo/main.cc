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

int main() {
  static Entry entries[kKeys];
  static Entry* buckets[kBuckets];
  unsigned count = 0;
  unsigned state = 1;
  for (unsigned i = 0; i < kLookups; ++i) {
    state = state * 1664525 + 1013904223;
    const unsigned key = (state >> 8) % kKeys;
    Entry*& bucket = buckets[key % kBuckets];
    const Entry* entry = bucket;
    while (entry != nullptr && entry->key != key) entry = entry->next;
    if (entry != nullptr) continue;
    entries[count] = {key, bucket};
    bucket = &entries[count++];
  }
  std::printf("%u distinct numbers\n", count);
}
