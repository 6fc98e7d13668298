#include "core/model/name_index.h"

#include <optional>
#include <utility>
#include <vector>

#include "gtest/gtest.h"

namespace benchwatch::model {
namespace {

struct CollidingName {
  bool operator==(const CollidingName&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const CollidingName& name) {
    return Hash::combine(std::move(hash), name.number % 2);
  }

  int number;
};

TEST(NameIndexTest, KeepsApartNamesWithOneHash) {
  const std::vector<CollidingName> names = {{1}, {3}, {2}, {5}, {3}};
  const auto name_at = [&](int place) { return names[place]; };
  NameIndex index;
  for (int place = 0; place < 4; ++place) {
    EXPECT_EQ(index.Insert(names[place], place, name_at), place);
  }
  EXPECT_EQ(index.Insert(names[4], 4, name_at), 1);
  EXPECT_EQ(index.Find(CollidingName{5}, name_at), 3);
  EXPECT_EQ(index.Find(CollidingName{7}, name_at), std::nullopt);
}

}  // namespace
}  // namespace benchwatch::model
