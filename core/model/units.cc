#include "core/model/units.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace benchwatch::model {
namespace {

struct UnitSpellings {
  absl::string_view words;
  absl::string_view base;
  double multiplier;
  double divisor;
};

constexpr UnitSpellings kUnitSpellings[] = {
    {"ps picoseconds", "s", 1, 1e12},
    {"ns nsec nsecs nanosecond nanoseconds", "s", 1, 1e9},
    {"us \u00B5s \u03BCs usec usecs microsecond microseconds", "s", 1, 1e6},
    {"ms msec msecs millisecond milliseconds", "s", 1, 1e3},
    {"s sec secs second seconds", "s", 1, 1},
    {"min mins minute minutes", "s", 60, 1},
    {"h hr hour hours", "s", 3600, 1},
    {"b byte bytes", "B", 1, 1},
    {"kb kilobyte kilobytes", "B", 1e3, 1},
    {"mb megabyte megabytes", "B", 1e6, 1},
    {"gb gigabyte gigabytes", "B", 1e9, 1},
    {"tb terabyte terabytes", "B", 1e12, 1},
    {"kib", "B", 0x1p10, 1},
    {"mib", "B", 0x1p20, 1},
    {"gib", "B", 0x1p30, 1},
    {"tib", "B", 0x1p40, 1},
    {"count 1 op ops operation operations iter iters iteration iterations "
     "item items elem elements message messages msg req requests tx allocs",
     "count", 1, 1},
};

// "Mb" is megabits to some and megabytes to others, so it stays as written.
bool MayMeanBits(absl::string_view word) {
  return word == "b" ||
         (word.size() <= 3 && absl::EndsWith(word, "b") &&
          absl::ascii_isupper(static_cast<unsigned char>(word.front())));
}

std::optional<Unit> ParseSimpleUnit(absl::string_view word) {
  word = absl::StripAsciiWhitespace(word);
  if (MayMeanBits(word)) return std::nullopt;
  const std::string lower = absl::AsciiStrToLower(word);
  for (const UnitSpellings& spellings : kUnitSpellings) {
    if (absl::c_linear_search(absl::StrSplit(spellings.words, ' '), lower)) {
      return Unit{std::string(spellings.base), spellings.multiplier,
                  spellings.divisor,
                  spellings.base == "count" ? v1::DIRECTION_UNSPECIFIED
                                            : v1::DIRECTION_LOWER_IS_BETTER};
    }
  }
  return std::nullopt;
}

}  // namespace

Unit ParseUnit(absl::string_view written) {
  written = absl::StripAsciiWhitespace(written);
  Unit unknown{std::string(written)};
  if (written.empty()) return unknown;
  if (absl::EqualsIgnoreCase(written, "hz")) written = "1/s";
  if (!absl::StrContains(written, '/')) {
    return ParseSimpleUnit(written).value_or(unknown);
  }

  const std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(written, absl::MaxSplits('/', 1));
  std::optional<Unit> amount = ParseSimpleUnit(parts.first);
  const std::optional<Unit> per = ParseSimpleUnit(parts.second);
  if (!per) return unknown;
  if (per->name == "count" && amount) {
    amount->direction = v1::DIRECTION_LOWER_IS_BETTER;
    return *amount;
  }
  if (per->name != "s" || (amount && amount->name == "s")) return unknown;
  if (!amount) {
    unknown.direction = v1::DIRECTION_HIGHER_IS_BETTER;
    return unknown;
  }
  return {amount->name == "B" ? "B/s" : "1/s",
          amount->multiplier * per->divisor, per->multiplier,
          v1::DIRECTION_HIGHER_IS_BETTER};
}

bool CountsCost(absl::string_view name) {
  constexpr absl::string_view kCosts[] = {
      "accesses",    "allocations", "allocs",       "branches", "cycles",
      "faults",      "gas",         "instructions", "instrs",   "migrations",
      "mispredicts", "misses",      "switches",     "syscalls", "ticks"};
  const std::pair<absl::string_view, absl::string_view> parts =
      absl::StrSplit(name, absl::MaxSplits('/', 1));
  if (!parts.second.empty()) {
    const std::optional<Unit> per = ParseSimpleUnit(parts.second);
    if (!per || per->name == "s") return false;
  }
  absl::string_view word = parts.first.substr(0, parts.first.find(':'));
  word.remove_prefix(word.find_last_of(" -_.") + 1);
  return absl::c_any_of(kCosts, [&](absl::string_view cost) {
    // With a prefix too, as in "Mcycles".
    return absl::EqualsIgnoreCase(word, cost) ||
           (word.substr(std::min<size_t>(1, word.size())) == cost &&
            absl::StrContains("kKMG", word[0]));
  });
}

}  // namespace benchwatch::model
