#include "core/model/units.h"

#include "gtest/gtest.h"

namespace benchwatch::model {
namespace {

struct UnitCase {
  const char* written;
  const char* name;
  double one;
  v1::Direction direction;
};

TEST(UnitsTest, ConvertsKnownUnitsOnceAndKeepsOthers) {
  constexpr v1::Direction kLower = v1::DIRECTION_LOWER_IS_BETTER;
  constexpr v1::Direction kHigher = v1::DIRECTION_HIGHER_IS_BETTER;
  constexpr v1::Direction kNone = v1::DIRECTION_UNSPECIFIED;
  const UnitCase cases[] = {
      {"ns", "s", 1e-9, kLower},
      {"\u00B5s", "s", 1e-6, kLower},
      {"\u03BCs", "s", 1e-6, kLower},
      {"ms/op", "s", 1e-3, kLower},
      {"Minutes", "s", 60, kLower},
      {"KiB", "B", 1024, kLower},
      {"B/op", "B", 1, kLower},
      {"MB/s", "B/s", 1e6, kHigher},
      {"ops/ms", "1/s", 1e3, kHigher},
      {"Hz", "1/s", 1, kHigher},
      {"allocs/op", "count", 1, kLower},
      {"count", "count", 1, kNone},
      {"frames/s", "frames/s", 1, kHigher},
      {"Mb/s", "Mb/s", 1, kHigher},
      {"score", "score", 1, kNone},
      {"", "", 1, kNone},
  };
  for (const UnitCase& expected : cases) {
    SCOPED_TRACE(expected.written);
    const Unit unit = ParseUnit(expected.written);
    EXPECT_EQ(unit.name, expected.name);
    EXPECT_EQ(unit.ToBase(1), expected.one);
    EXPECT_EQ(unit.direction, expected.direction);
    EXPECT_EQ(ParseUnit(unit.name).name, unit.name);
    EXPECT_EQ(ParseUnit(unit.name).ToBase(1), 1);
  }
}

}  // namespace
}  // namespace benchwatch::model
