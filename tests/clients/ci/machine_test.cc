#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "clients/ci/hardware.h"
#include "clients/ci/variables.h"
#include "core/model/validate.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace benchwatch::ci {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Key;
using ::testing::Not;

std::string CpuModelOf(const std::string& text) {
  std::istringstream cpuinfo(text);
  return ReadCpuModel(cpuinfo);
}

std::string ArmProcessor(const char* implementer, const char* part) {
  return absl::StrCat(
      "processor\t: 0\nBogoMIPS\t: 50.00\nCPU implementer\t: ", implementer,
      "\nCPU architecture: 8\nCPU part\t: ", part, "\nCPU revision\t: 1\n\n");
}

TEST(Hardware, NamesAnX86Processor) {
  const std::string one =
      "model\t\t: 1\nmodel name\t: Some CPU   @ 2.0GHz \n\n";
  EXPECT_EQ(CpuModelOf(one + one), "Some CPU @ 2.0GHz");
  EXPECT_EQ(CpuModelOf(""), "");
}

TEST(Hardware, NamesAnArmProcessorByItsNumbers) {
  const std::string n1 = ArmProcessor("0x41", "0xd0c");
  EXPECT_EQ(CpuModelOf(n1 + n1), "Arm Neoverse-N1");
  EXPECT_EQ(CpuModelOf("model name\t: ARMv8 Processor rev 1\n" + n1),
            "Arm Neoverse-N1");
  EXPECT_EQ(CpuModelOf(ArmProcessor("0x61", "0x000")),
            "Arm implementer 0x61 part 0x000");
  EXPECT_EQ(
      CpuModelOf(ArmProcessor("0x41", "0xd0b") + ArmProcessor("0x41", "0xd05")),
      "Arm Cortex-A55 + Arm Cortex-A76");
}

TEST(Hardware, ObservesThisMachine) {
  const v1::Hardware hardware = ObserveHardware();
  EXPECT_GT(hardware.cores(), 0);
  EXPECT_GT(hardware.memory_bytes(), 1 << 20);
  EXPECT_THAT(hardware.kernel(), HasSubstr("Linux "));
  EXPECT_EQ(DefaultEnvironment(), "linux-" + hardware.architecture());
}

TEST(SelectVariables, TakesWhatMatches) {
  std::vector<std::string> warnings;
  EXPECT_THAT(
      SelectVariables({{"CC", "gcc"}, {"CCACHE", "1"}, {"OMPI_btl", "tcp"}},
                      {"OMPI_*", "CC"}, &warnings),
      ElementsAre(Key("CC"), Key("OMPI_btl")));
  EXPECT_THAT(warnings, ElementsAre());
}

TEST(SelectVariables, LeavesOutSecretsAndNamesThemOnly) {
  std::vector<std::string> warnings;
  EXPECT_THAT(SelectVariables({{"BENCHWATCH_TOKEN", "made-up-value"},
                               {"AWS_ACCESS_KEY_ID", "x"},
                               {"PGPASSWORD", "x"},
                               {"DB_PASS", "x"},
                               {"REPOSITORY", "https://ci:x@git.example/r"},
                               {"OPTIONS", "--password=x"},
                               {"COMMAND", "login made-up-value"},
                               {"GH", "ghp_" + std::string(36, 'x')},
                               {"GIT_AUTHOR_DATE", "today"},
                               {"LD_LIBRARY_PATH", "/lib"},
                               {"TOKENIZERS_PARALLELISM", "false"}},
                              {"*"}, &warnings),
              ElementsAre(Key("GIT_AUTHOR_DATE"), Key("LD_LIBRARY_PATH"),
                          Key("TOKENIZERS_PARALLELISM")));
  ASSERT_THAT(warnings, ElementsAre(HasSubstr("BENCHWATCH_TOKEN")));
  EXPECT_THAT(warnings[0], Not(HasSubstr("made-up-value")));
}

TEST(SelectVariables, StaysWithinTheLimitsOfARun) {
  Variables many = {{"A", std::string(2 * model::kMaxTextBytes, 'x')}};
  for (int i = 0; i < model::kMaxMapEntries; ++i) many[absl::StrCat("V", i)];
  std::vector<std::string> warnings;
  const Variables selected = SelectVariables(many, {"*"}, &warnings);
  EXPECT_EQ(selected.size(), model::kMaxMapEntries);
  EXPECT_EQ(selected.at("A").size(), model::kMaxTextBytes);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("beyond the limit")));
}

}  // namespace
}  // namespace benchwatch::ci
