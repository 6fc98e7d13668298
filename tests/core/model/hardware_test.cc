#include "core/model/hardware.h"

#include "gtest/gtest.h"

namespace benchwatch::model {
namespace {

TEST(CpuModelKey, JoinsSpellingsAndKeepsModelsApart) {
  EXPECT_EQ(CpuModelKey("Intel(R) Xeon(R) Platinum 8370C CPU @ 2.80GHz"),
            CpuModelKey("Intel Xeon Platinum 8370C CPU 2.80GHz"));
  EXPECT_EQ(CpuModelKey("AMD EPYC 7763 64-Core Processor  "),
            CpuModelKey("AMD EPYC 7763"));
  EXPECT_EQ(CpuModelKey("Arm Neoverse-N1"), CpuModelKey("Neoverse-N1"));
  EXPECT_NE(CpuModelKey("AMD EPYC 7763"), CpuModelKey("AMD EPYC 7R13"));
  EXPECT_NE(CpuModelKey("Processor"), CpuModelKey(""));
}

TEST(NamesOtherPlatform, LooksAtWholeWords) {
  v1::Hardware machine;
  machine.set_kernel("Linux 6.1");
  machine.set_architecture("x86_64");
  for (const char* name : {"", "lab", "linux-x86_64", "Linux_AMD64", "x86-64",
                           "arm64-on-x64", "bay-windowsill"}) {
    EXPECT_FALSE(NamesOtherPlatform(name, machine)) << name;
  }
  for (const char* name : {"macos-14", "Windows", "linux-aarch64", "ppc64le"}) {
    EXPECT_TRUE(NamesOtherPlatform(name, machine)) << name;
  }
}

}  // namespace
}  // namespace benchwatch::model
