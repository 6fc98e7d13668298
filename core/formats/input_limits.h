// What an input may hold, beyond what core/model/validate.h allows a run.
#ifndef CORE_FORMATS_INPUT_LIMITS_H_
#define CORE_FORMATS_INPUT_LIMITS_H_

#include <cstddef>
#include <cstdint>

namespace benchwatch::formats {

// A JSON or XML document or a table is held in memory; a log is not.
inline constexpr size_t kMaxDocumentBytes = size_t{256} << 20;
// JSON values, XML elements or table cells.
inline constexpr int64_t kMaxDocumentValues = 20'000'000;
inline constexpr int kMaxNesting = 100;
// A longer line is passed on in pieces, which the readers of logs skip.
inline constexpr size_t kMaxLineBytes = size_t{1} << 20;
// Measurements and trials, over all the runs of one input.
inline constexpr int64_t kMaxEntries = 5'000'000;
// Past the allowance, gzip data may expand by this factor at most.
inline constexpr int64_t kMaxExpansion = 400;
inline constexpr int64_t kExpansionAllowanceBytes = int64_t{32} << 20;

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_INPUT_LIMITS_H_
