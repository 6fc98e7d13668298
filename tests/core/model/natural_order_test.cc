#include "core/model/natural_order.h"

#include <string>
#include <vector>

#include "core/model/word_search.h"
#include "gtest/gtest.h"

namespace benchwatch::model {
namespace {

TEST(NaturalOrderTest, NumbersCountByTheirSize) {
  const std::vector<std::string> ordered = {
      "",     "a",      "a/0",     "a/0.25", "a/0.5", "a/02",     "a/2",
      "a/16", "a/16/2", "a/16/10", "a/1000", "a/4k",  "a/512KiB", "a/1M",
      "a/1G", "a/x",    "py3.9",   "py3.10", "v0.9",  "v0.10"};
  for (size_t i = 0; i < ordered.size(); ++i) {
    for (size_t j = 0; j < ordered.size(); ++j) {
      EXPECT_EQ(NaturallyBefore(ordered[i], ordered[j]), i < j)
          << ordered[i] << " " << ordered[j];
    }
  }
}

TEST(WordSearchTest, FindsAllWordsInAnyOrderAndCase) {
  constexpr char kName[] = "osu/Größe\x1b {size=1024,type=int}";
  for (const char* typed : {"", "1024 osu", "GRÖ", "type=int size=1024",
                            "osu/größe\\x1b {size=1024,type=int}", "{"}) {
    EXPECT_TRUE(WordSearch(typed).Finds(kName)) << typed;
  }
  for (const char* typed : {"osu 2048", "size=int", "\\"})
    EXPECT_FALSE(WordSearch(typed).Finds(kName)) << typed;
}

}  // namespace
}  // namespace benchwatch::model
