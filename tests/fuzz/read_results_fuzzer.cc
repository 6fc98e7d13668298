// Feeds arbitrary bytes to the one entry point of core/formats.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <string>

#include "core/formats/read.h"
#include "core/model/text.h"

namespace benchwatch::formats {
namespace {

void Require(bool holds) {
  if (!holds) std::abort();
}

// Whatever comes out must be fit to print as JSON and to send.
void ReadAndCheck(const std::string& bytes, const ReadOptions& options) {
  std::istringstream input(bytes);
  const absl::StatusOr<v1::Results> results = ReadResults(input, "f", options);
  if (results.ok()) {
    Require(!results->runs().empty());
    Require(v1::Results().ParseFromString(results->SerializeAsString()));
  } else {
    Require(absl::IsInvalidArgument(results.status()));
    Require(model::IsStorableText(results.status().message()));
  }
}

// Compiling a pattern is slow, so only the inputs that ask for one get it.
ReadOptions OptionsFor(const std::string& bytes) {
  if (bytes.starts_with("=")) {
    return {.pattern = R"((?P<name>\w*)=(?P<value>\S*) ?(?P<unit>\w*))"};
  }
  if (!bytes.starts_with(">")) {
    return {.interrupted = bytes.size() % 2 == 1, .takes_profiles = true};
  }
  return {.start_pattern = R"(>(?P<name>\w*)(?:@(?P<time>\S+))?)",
          .end_pattern = R"(<(?P<name>\w*)(?:@(?P<time>\S+))?)"};
}

}  // namespace
}  // namespace benchwatch::formats

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string bytes(reinterpret_cast<const char*>(data), size);
  benchwatch::formats::ReadAndCheck(bytes,
                                    benchwatch::formats::OptionsFor(bytes));
  return 0;
}
