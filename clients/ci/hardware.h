// The machine that this process runs on.
#ifndef CLIENTS_CI_HARDWARE_H_
#define CLIENTS_CI_HARDWARE_H_

#include <istream>
#include <string>

#include "benchwatch/v1/run.pb.h"

namespace benchwatch::ci {

// The operating system and the architecture, such as "linux-arm64".
std::string DefaultEnvironment();

v1::Hardware ObserveHardware();

// The processor that the text of /proc/cpuinfo describes; empty if it does not
// say. Cores of different kinds are joined by " + ".
std::string ReadCpuModel(std::istream& cpuinfo);

}  // namespace benchwatch::ci

#endif  // CLIENTS_CI_HARDWARE_H_
