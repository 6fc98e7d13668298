#include "clients/cli/files/asv_folders.h"

#include <fstream>
#include <system_error>

namespace benchwatch::cli {
namespace {

constexpr char kAsvMachineFile[] = "machine.json";
constexpr char kAsvBenchmarksFile[] = "benchmarks.json";

// A pipe is left alone, as it could not be read a second time.
std::shared_ptr<const formats::AsvCatalog> ReadAsvFile(
    const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return nullptr;
  std::ifstream input(path, std::ios::binary);
  return formats::ReadAsvCatalog(input);
}

}  // namespace

bool IsAsvMetadataFile(const std::string& path) {
  const std::filesystem::path name = std::filesystem::path(path).filename();
  return (name == kAsvMachineFile || name == kAsvBenchmarksFile) &&
         ReadAsvFile(path) != nullptr;
}

std::shared_ptr<const formats::AsvCatalog> AsvCatalogs::For(
    const std::string& path) {
  if (path == "-") return nullptr;
  const std::filesystem::path folder =
      std::filesystem::path(path).parent_path();
  const auto [entry, added] = known_.try_emplace(folder);
  if (std::error_code ignored;
      added && std::filesystem::exists(folder / kAsvMachineFile, ignored)) {
    entry->second = ReadAsvFile(folder / ".." / kAsvBenchmarksFile);
  }
  return entry->second;
}

}  // namespace benchwatch::cli
