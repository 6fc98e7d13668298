#include "clients/ci/hardware.h"

#include <sys/utsname.h>
#include <unistd.h>

#include <cstdint>
#include <fstream>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "core/model/hardware.h"
#include "core/model/text.h"
#include "core/model/validate.h"

namespace benchwatch::ci {
namespace {

// Baselines are chosen by model, so a name must not change once it is listed.
std::string ArmCoreName(absl::string_view implementer, absl::string_view part) {
  struct Core {
    absl::string_view implementer, part, name;
  };
  static constexpr Core kCores[] = {
      {"0x41", "0xd03", "Arm Cortex-A53"},
      {"0x41", "0xd05", "Arm Cortex-A55"},
      {"0x41", "0xd07", "Arm Cortex-A57"},
      {"0x41", "0xd08", "Arm Cortex-A72"},
      {"0x41", "0xd0b", "Arm Cortex-A76"},
      {"0x41", "0xd0c", "Arm Neoverse-N1"},
      {"0x41", "0xd40", "Arm Neoverse-V1"},
      {"0x41", "0xd49", "Arm Neoverse-N2"},
      {"0x41", "0xd4f", "Arm Neoverse-V2"},
      {"0x41", "0xd84", "Arm Neoverse-V3"},
      {"0x41", "0xd8e", "Arm Neoverse-N3"},
      {"0x46", "0x001", "Fujitsu A64FX"},
      {"0x48", "0xd01", "HiSilicon Kunpeng-920"},
      {"0xc0", "0xac3", "Ampere-1"},
      {"0xc0", "0xac4", "Ampere-1a"},
  };
  for (const Core& core : kCores) {
    if (core.implementer == implementer && core.part == part) {
      return std::string(core.name);
    }
  }
  return absl::StrCat("Arm implementer ", implementer, " part ", part);
}

// The kernel and the architecture.
v1::Hardware ObservePlatform() {
  utsname system = {};
  uname(&system);
  v1::Hardware hardware;
  hardware.set_architecture(model::NormalArchitecture(system.machine));
  hardware.set_kernel(absl::StrCat(system.sysname, " ", system.release));
  return hardware;
}

}  // namespace

std::string DefaultEnvironment() {
  return model::EnvironmentOf(ObservePlatform());
}

std::string ReadCpuModel(std::istream& cpuinfo) {
  std::set<std::string> names;
  std::set<std::string> arm_cores;
  std::string implementer;
  for (std::string line; std::getline(cpuinfo, line);) {
    std::pair<std::string, std::string> field =
        absl::StrSplit(line, absl::MaxSplits(':', 1));
    auto& [key, value] = field;
    absl::RemoveExtraAsciiWhitespace(&key);
    absl::RemoveExtraAsciiWhitespace(&value);
    if (key == "model name") names.insert(value);
    if (key == "CPU implementer") implementer = value;
    if (key == "CPU part") arm_cores.insert(ArmCoreName(implementer, value));
  }
  // Where an Arm kernel gives a model name, it is the same for all processors.
  return model::ToStorableText(
      absl::StrJoin(arm_cores.empty() ? names : arm_cores, " + "),
      model::kMaxNameBytes);
}

v1::Hardware ObserveHardware() {
  v1::Hardware hardware = ObservePlatform();
  std::ifstream cpuinfo("/proc/cpuinfo");
  hardware.set_cpu_model(ReadCpuModel(cpuinfo));
  hardware.set_cores(static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)));
  hardware.set_memory_bytes(int64_t{sysconf(_SC_PHYS_PAGES)} *
                            sysconf(_SC_PAGESIZE));
  return hardware;
}

}  // namespace benchwatch::ci
