#include "core/formats/syntax/decoder.h"

#include <cstdint>
#include <sstream>
#include <string>

#include "core/formats/input_limits.h"
#include "tests/core/formats/reading.h"
#include "tests/support/matchers.h"

namespace benchwatch::formats {
namespace {

TEST(DecoderTest, StopsAGzipBombEarly) {
  std::istringstream input(Repeat(Gzip(std::string(4 << 20, ' ')), 250));
  int64_t bytes = 0;
  EXPECT_THAT(Decode(input,
                     [&](absl::string_view chunk) {
                       bytes += chunk.size();
                       return absl::OkStatus();
                     }),
              test::IsError(absl::StatusCode::kInvalidArgument,
                            "expands past the limit of 400"));
  EXPECT_LT(bytes, 2 * kExpansionAllowanceBytes);
}

TEST(DecoderTest, JoinsWhatChunksSplit) {
  for (const size_t size : {65535, 65536, 65537, 131072}) {
    const std::string text(size, 'a');
    std::istringstream input(Gzip(text));
    std::string decoded;
    EXPECT_OK(Decode(input, [&](absl::string_view chunk) {
      decoded += std::string(chunk);
      return absl::OkStatus();
    }));
    EXPECT_TRUE(decoded == text) << size;
  }
}

}  // namespace
}  // namespace benchwatch::formats
