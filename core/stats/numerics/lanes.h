// Vector arithmetic in blocks of eight floats, which compilers turn into SIMD
// instructions. The order of additions is fixed, so every processor agrees.
#ifndef CORE_STATS_NUMERICS_LANES_H_
#define CORE_STATS_NUMERICS_LANES_H_

#include <cstddef>
#include <cstring>

namespace benchwatch::stats {

using FourFloats = float __attribute__((vector_size(16)));
inline constexpr size_t kFloatLanes = 8;

// The functions below take a `count` that this has rounded up.
constexpr size_t PadToLanes(size_t count) {
  return (count + kFloatLanes - 1) / kFloatLanes * kFloatLanes;
}

inline FourFloats LoadFour(const float* values) {
  FourFloats four;
  std::memcpy(&four, values, sizeof four);
  return four;
}

inline float Dot(const float* a, const float* b, size_t count) {
  FourFloats low = {};
  FourFloats high = {};
  for (size_t i = 0; i < count; i += kFloatLanes) {
    low += LoadFour(a + i) * LoadFour(b + i);
    high += LoadFour(a + i + 4) * LoadFour(b + i + 4);
  }
  low += high;
  return (low[0] + low[1]) + (low[2] + low[3]);
}

// Adds `factor` times `from` to `to`.
inline void AddMultiple(float factor, const float* from, float* to,
                        size_t count) {
  for (size_t i = 0; i < count; i += 4) {
    const FourFloats sum = LoadFour(to + i) + factor * LoadFour(from + i);
    std::memcpy(to + i, &sum, sizeof sum);
  }
}

}  // namespace benchwatch::stats

#endif  // CORE_STATS_NUMERICS_LANES_H_
