#include "core/model/hardware.h"

#include <set>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

namespace benchwatch::model {
namespace {

// The first word of the kernel, in lower case.
std::string SystemOf(const v1::Hardware& hardware) {
  return absl::AsciiStrToLower(
      hardware.kernel().substr(0, hardware.kernel().find(' ')));
}

}  // namespace

std::string KnownArchitecture(absl::string_view word) {
  static constexpr std::pair<const char*, const char*> kSpellings[] = {
      {"x86_64", "x86_64"}, {"amd64", "x86_64"},   {"x64", "x86_64"},
      {"arm64", "arm64"},   {"aarch64", "arm64"},  {"ppc64le", "ppc64le"},
      {"s390x", "s390x"},   {"riscv64", "riscv64"}};
  for (const auto& [spelling, name] : kSpellings) {
    if (absl::EqualsIgnoreCase(word, spelling)) return name;
  }
  return "";
}

std::string NormalArchitecture(absl::string_view word) {
  const std::string known = KnownArchitecture(word);
  return known.empty() ? std::string(word) : known;
}

std::string CpuModelKey(absl::string_view cpu_model) {
  const std::string lower = absl::StrReplaceAll(
      absl::AsciiStrToLower(cpu_model), {{"(r)", " "}, {"(tm)", " "}});
  std::vector<absl::string_view> words =
      absl::StrSplit(lower, absl::ByAnyChar(" \t@"), absl::SkipEmpty());
  std::erase_if(words, [](absl::string_view word) {
    return word == "arm" || word == "processor" ||
           absl::EndsWith(word, "-core");
  });
  return words.empty() ? lower : absl::StrJoin(words, " ");
}

bool CouldDescribe(const v1::Hardware& named, const v1::Hardware& machine) {
  const auto agrees = [](const auto& said, const auto& actual) {
    return said == std::decay_t<decltype(said)>() || said == actual;
  };
  return agrees(CpuModelKey(named.cpu_model()),
                CpuModelKey(machine.cpu_model())) &&
         agrees(NormalArchitecture(named.architecture()),
                machine.architecture()) &&
         agrees(named.cores(), machine.cores()) &&
         agrees(named.memory_bytes(), machine.memory_bytes()) &&
         absl::StartsWithIgnoreCase(machine.kernel(), named.kernel());
}

std::string EnvironmentOf(const v1::Hardware& hardware) {
  if (hardware.kernel().empty() || hardware.architecture().empty()) return "";
  return absl::StrCat(SystemOf(hardware), "-",
                      NormalArchitecture(hardware.architecture()));
}

bool NamesOtherPlatform(absl::string_view environment,
                        const v1::Hardware& machine) {
  constexpr absl::string_view kSystems[] = {"linux", "darwin", "windows",
                                            "freebsd"};
  const std::string name = absl::StrReplaceAll(
      absl::AsciiStrToLower(environment),
      {{"x86_64", "x64"}, {"x86-64", "x64"}, {"macos", "darwin"}});
  std::set<std::string> systems;
  std::set<std::string> architectures;
  for (const absl::string_view word :
       absl::StrSplit(name, absl::ByAnyChar("-_./, "))) {
    if (absl::c_linear_search(kSystems, word)) systems.emplace(word);
    architectures.insert(KnownArchitecture(word));
  }
  architectures.erase("");
  return (!systems.empty() && !systems.contains(SystemOf(machine))) ||
         (!architectures.empty() &&
          !architectures.contains(machine.architecture()));
}

}  // namespace benchwatch::model
