// The [[forge]] table that `benchwatchd init` adds.
#ifndef SERVICES_SETUP_INIT_FORGE_TABLE_H_
#define SERVICES_SETUP_INIT_FORGE_TABLE_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "services/runtime/config.h"
#include "services/setup/init/new_files.h"

namespace benchwatch::setup {

// Empty or 0 where the operator said nothing.
struct ForgeFlags {
  std::string kind;
  std::string url;
  std::vector<std::string> owners;
  std::string token_file;
  int64_t app_id = 0;
  std::string app_key_file;
  std::string ca_file;
};

// The table for those owners that `config` does not allow yet, or "" if there
// are none. Its credential goes into `folder`. On a terminal, this asks for
// what the flags leave out; otherwise a token comes from standard input.
absl::StatusOr<std::string> MakeForgeTable(ForgeFlags flags,
                                           const runtime::Config& config,
                                           const std::filesystem::path& folder,
                                           NewFiles& files);

}  // namespace benchwatch::setup

#endif  // SERVICES_SETUP_INIT_FORGE_TABLE_H_
