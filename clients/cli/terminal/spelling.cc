#include "clients/cli/terminal/spelling.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace benchwatch::cli {
namespace {

// How many letters must be added, removed or replaced to turn `word` into
// `name`, or into any part of it.
size_t EditDistance(const std::string& word, const std::string& name,
                    bool any_part) {
  std::vector<size_t> row(name.size() + 1);
  if (!any_part) std::iota(row.begin(), row.end(), 0);
  for (const char letter : word) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const bool same =
          absl::ascii_tolower(letter) == absl::ascii_tolower(name[i - 1]);
      const size_t replaced = diagonal + (same ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return any_part ? std::ranges::min(row) : row.back();
}

}  // namespace

std::string SuggestSpelling(const std::string& word,
                            const std::vector<std::string>& known) {
  constexpr size_t kMaxEditDistance = 2;
  const auto distance_to = [&word](const std::string& name) {
    return EditDistance(word, name, /*any_part=*/false);
  };
  const auto nearest = std::ranges::min_element(known, {}, distance_to);
  if (nearest == known.end() || distance_to(*nearest) > kMaxEditDistance)
    return "";
  return absl::StrCat("; did you mean ", *nearest, "?");
}

std::vector<std::string> NearestNames(const std::string& word,
                                      std::vector<std::string> names,
                                      size_t count) {
  std::vector<std::pair<size_t, std::string>> ranked;
  ranked.reserve(names.size());
  for (const std::string& name : names) {
    ranked.emplace_back(EditDistance(word, name, /*any_part=*/true), name);
  }
  std::ranges::sort(ranked);
  names.resize(std::min(count, names.size()));
  for (size_t i = 0; i < names.size(); ++i)
    names[i] = std::move(ranked[i].second);
  return names;
}

}  // namespace benchwatch::cli
