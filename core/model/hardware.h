// Descriptions of machines, which tools spell in different ways.
#ifndef CORE_MODEL_HARDWARE_H_
#define CORE_MODEL_HARDWARE_H_

#include <string>

#include "absl/strings/string_view.h"
#include "benchwatch/v1/run.pb.h"

namespace benchwatch::model {

// "x86_64" for "AMD64" and "X64", "arm64" for "aarch64", and so on. Empty for a
// word that is not a well-known architecture.
std::string KnownArchitecture(absl::string_view word);

// The same, but any other word stays as it is.
std::string NormalArchitecture(absl::string_view word);

// Equal for the spellings of one processor, such as "AMD EPYC 7763" and "AMD
// EPYC 7763 64-Core Processor".
std::string CpuModelKey(absl::string_view cpu_model);

// Whether all that `named` says is true of `machine`.
bool CouldDescribe(const v1::Hardware& named, const v1::Hardware& machine);

// The system and the architecture, such as "linux-arm64". Empty unless both are
// known.
std::string EnvironmentOf(const v1::Hardware& hardware);

// Whether an environment's name, such as "macos-14" or "linux-arm64", has a
// system or an architecture in it that is not that of `machine`.
bool NamesOtherPlatform(absl::string_view environment,
                        const v1::Hardware& machine);

}  // namespace benchwatch::model

#endif  // CORE_MODEL_HARDWARE_H_
