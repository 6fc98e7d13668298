// The files that describe the results in asv's folder.
#ifndef CORE_FORMATS_READERS_ASV_H_
#define CORE_FORMATS_READERS_ASV_H_

#include <istream>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"

namespace benchwatch::formats {

// What benchmarks.json says, and the result files do not.
struct AsvCatalog {
  struct Benchmark {
    std::string type;
    std::string unit;
    std::vector<std::string> parameter_names;
  };

  absl::flat_hash_map<std::string, Benchmark> benchmarks;
};

// Reads asv's benchmarks.json, or its machine.json as an empty catalog. Null
// for any other input.
std::shared_ptr<const AsvCatalog> ReadAsvCatalog(std::istream& input);

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_READERS_ASV_H_
