// `benchwatchd init`: opens an installed server to a network and a forge.
#ifndef SERVICES_SETUP_INIT_INIT_H_
#define SERVICES_SETUP_INIT_INIT_H_

#include <ostream>
#include <string>

#include "absl/status/status.h"
#include "services/setup/init/forge_table.h"

namespace benchwatch::setup {

struct InitFlags {
  std::string host;
  // The secrets go beside it.
  std::string config_path;
  ForgeFlags forge;
};

// Only ever adds settings and files, and adds none unless the forge accepts its
// credential. Tells `out` what it did, and what comes next. InvalidArgument
// where the flags or the present files are at fault.
absl::Status InitServer(const InitFlags& flags, std::ostream& out);

}  // namespace benchwatch::setup

#endif  // SERVICES_SETUP_INIT_INIT_H_
