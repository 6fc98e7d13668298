// Each file in samples/ is named after its format, and has a .golden beside it.
// Names are stored data: a change to one in a .golden splits users' histories.
// BENCHWATCH_UPDATE_GOLDEN=1 writes them anew.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/model/text.h"
#include "core/model/validate.h"
#include "google/protobuf/util/json_util.h"
#include "tests/core/formats/reading.h"
#include "tests/support/matchers.h"

namespace benchwatch::formats {
namespace {

std::vector<std::string> SampleNames() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(SAMPLES)) {
    if (entry.path().extension() == ".golden") continue;
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

std::string FormatOfSample(const std::string& name) {
  return name.substr(0, name.find('.'));
}

std::string Contents(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path).rdbuf();
  return bytes.str();
}

std::string AroundLines(const std::string& before, const std::string& text,
                        const std::string& after) {
  std::istringstream lines(text);
  std::string changed;
  for (std::string line; std::getline(lines, line);) {
    absl::StrAppend(&changed, before, line, after, "\n");
  }
  return changed;
}

// The samples hold no character above U+FFFF.
std::string ToUtf16(const std::string& text, bool big_endian) {
  std::string bytes;
  for (absl::string_view rest = text; !rest.empty();) {
    const uint32_t code = model::CodeOf(model::TakeCharacter(rest));
    bytes += static_cast<char>(big_endian ? code >> 8 : code);
    bytes += static_cast<char>(big_endian ? code : code >> 8);
  }
  return bytes;
}

class SampleTest : public testing::TestWithParam<std::string> {
 protected:
  const std::filesystem::path path_ =
      std::filesystem::path(SAMPLES) / GetParam();
  const std::string text_ = Contents(path_);
  const std::string clean_ = Describe(text_);
};

TEST_P(SampleTest, GivesItsGoldenFile) {
  const auto golden = std::filesystem::path(path_).replace_extension(".golden");
  if (std::getenv("BENCHWATCH_UPDATE_GOLDEN")) std::ofstream(golden) << clean_;
  EXPECT_EQ(clean_, Contents(golden));
  EXPECT_THAT(clean_, testing::StartsWith("format " +
                                          FormatOfSample(GetParam()) + "\n"));
  EXPECT_EQ(Describe(text_, {.format = FormatOfSample(GetParam())}), clean_);
}

TEST_P(SampleTest, ReadsTheSameHoweverItWasSaved) {
  if (FormatOfSample(GetParam()) == "pprof") {
    EXPECT_EQ(Describe(Gzip(text_)), clean_);
    return;
  }
  const std::string windows = absl::StrReplaceAll(text_, {{"\n", "\r\n"}});
  const size_t half = text_.size() / 2;
  const std::string ways[] = {
      "\uFEFF" + text_,
      windows,
      absl::StrReplaceAll(text_, {{"\n", "\r"}}),
      absl::StrReplaceAll(text_, {{"\n", "\r\r\n"}}),
      text_.substr(0, text_.size() - 1),
      "\xFF\xFE" + ToUtf16(windows, false),
      "\xFE\xFF" + ToUtf16(text_, true),
      Gzip(text_),
      Gzip(text_.substr(0, half)) + Gzip(text_.substr(half)),
      Gzip("\xFF\xFE" + ToUtf16(text_, false)),
      AroundLines("\x1B[1;32m", text_, "\x1B(B\x1B[m"),
      AroundLines("2024-01-15T10:00:00.1234567Z ", text_, "\r"),
      AroundLines("bench\tRun it\t2024-01-15T10:00:00.1234567Z ", text_, ""),
      AroundLines("2024-01-15T10:00:00.123456Z 01O ", text_, ""),
      AroundLines("[2024-01-15T10:00:00.123Z] ", text_, ""),
      AroundLines("10:00:00  ", text_, ""),
      AroundLines("[2024/01/15 10:00:00][INFO] ", text_, ""),
      AroundLines("\x1B_bk;t=1705312800000\a", text_, ""),
  };
  for (const std::string& saved : ways) {
    EXPECT_EQ(Describe(saved), clean_) << "way " << &saved - ways;
  }
}

TEST_P(SampleTest, SurvivesBeingSavedAsBenchwatchJson) {
  ASSERT_OK_AND_ASSIGN(v1::Results results,
                       ReadBytes(text_, {.takes_profiles = true}));
  // A profile is only ever saved with results.
  if (results.runs(0).measurements().empty()) return;
  results.mutable_runs(0)->set_request_id("kept");
  std::string json;
  ASSERT_TRUE(google::protobuf::util::MessageToJsonString(results, &json).ok());
  ASSERT_OK_AND_ASSIGN(const v1::Results again, ReadBytes(json));
  results.set_format("benchwatch");
  results.clear_warnings();
  EXPECT_EQ(test::Diff(again, results), "");
}

TEST_P(SampleTest, GivesValidRunsOrAnErrorWhenDamaged) {
  std::mt19937 random(text_.size());
  for (int round = 0; round < 20; ++round) {
    std::string damaged = text_;
    damaged[random() % damaged.size()] = static_cast<char>(random());
    damaged.erase(random() % damaged.size(), random() % 40);
    const absl::StatusOr<v1::Results> results =
        ReadBytes(damaged, {.takes_profiles = true});
    if (results.ok() && results->runs(0).measurements().empty()) {
      EXPECT_OK(model::ValidateProfile(results->runs(0).profiles().at(0)));
    } else if (results.ok()) {
      EXPECT_OK(model::ValidateMeasurements(results->runs(0)));
    } else {
      EXPECT_THAT(results.status(),
                  test::IsError(absl::StatusCode::kInvalidArgument, "f: "));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Formats, SampleTest, testing::ValuesIn(SampleNames()),
                         [](const auto& sample) {
                           return absl::StrReplaceAll(sample.param,
                                                      {{".", "_"}, {"-", "_"}});
                         });

TEST(SamplesTest, CoverEveryFormat) {
  std::set<std::string> covered;
  for (const std::string& name : SampleNames()) {
    covered.insert(FormatOfSample(name));
  }
  EXPECT_THAT(covered, testing::ElementsAreArray(FormatNames()));
}

}  // namespace
}  // namespace benchwatch::formats
