// Reads text, and describes the outcome in lines that a test can spell out.
#ifndef TESTS_CORE_FORMATS_READING_H_
#define TESTS_CORE_FORMATS_READING_H_

#include <string>

#include "absl/status/statusor.h"
#include "core/formats/read.h"

namespace benchwatch::formats {

// Reads `bytes` as the file "f".
absl::StatusOr<v1::Results> ReadBytes(const std::string& bytes,
                                      const ReadOptions& options = {});

// All that was read, a line a fact; or "error: " and the message.
std::string Describe(const std::string& bytes, ReadOptions options = {});

// Only "benchmark=value unit" of each measurement, joined by "; "; or the
// error.
std::string Values(const std::string& bytes, const ReadOptions& options = {});

std::string Gzip(const std::string& bytes);
std::string Repeat(const std::string& text, size_t times);

}  // namespace benchwatch::formats

#endif  // TESTS_CORE_FORMATS_READING_H_
