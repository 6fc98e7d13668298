// asv keeps its results as MACHINE/*.json, beside MACHINE/machine.json and a
// benchmarks.json that has the names of parameters, and units.
#ifndef CLIENTS_CLI_FILES_ASV_FOLDERS_H_
#define CLIENTS_CLI_FILES_ASV_FOLDERS_H_

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "core/formats/readers/asv.h"

namespace benchwatch::cli {

// True for asv's machine.json and benchmarks.json, which hold no results.
bool IsAsvMetadataFile(const std::string& path);

// Reads each benchmarks.json once.
class AsvCatalogs {
 public:
  // Null unless `path` is in such a folder.
  std::shared_ptr<const formats::AsvCatalog> For(const std::string& path);

 private:
  // By the machine's folder.
  std::map<std::filesystem::path, std::shared_ptr<const formats::AsvCatalog>>
      known_;
};

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FILES_ASV_FOLDERS_H_
