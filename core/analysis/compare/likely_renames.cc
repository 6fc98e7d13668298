#include "core/analysis/compare/likely_renames.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "core/model/metrics.h"

namespace benchwatch::analysis {
namespace {

// "BM_ParseJson/64" is "parse", "json" and "64".
std::vector<std::string> WordsOfName(absl::string_view name) {
  std::vector<std::string> words;
  char last = ' ';
  const auto parts_words = [](char c) {
    return absl::ascii_ispunct(c) || absl::ascii_isspace(c);
  };
  for (const char c : name) {
    if (!parts_words(c)) {
      if (parts_words(last) ||
          absl::ascii_isdigit(c) != absl::ascii_isdigit(last) ||
          (absl::ascii_isupper(c) && absl::ascii_islower(last))) {
        words.emplace_back();
      }
      words.back() += absl::ascii_tolower(c);
    }
    last = c;
  }
  // Harnesses put these before every name.
  std::erase_if(words, [](const std::string& word) {
    return word == "benchmark" || word == "bench" || word == "bm" ||
           word == "test" || word == "time";
  });
  return words;
}

// A benchmark that came or went.
struct NamedBenchmark {
  absl::string_view suite;
  std::string parameters;
  std::string letters;
  std::set<std::string> words;
  std::set<std::string> numbers;
  // Indexes of its series, by metric and unit.
  std::map<std::pair<absl::string_view, absl::string_view>, size_t> series;
};

std::vector<NamedBenchmark> GatherBenchmarks(
    absl::Span<const v1::Series* const> all) {
  std::map<std::string, size_t> places;
  std::vector<NamedBenchmark> benchmarks;
  for (size_t i = 0; i < all.size(); ++i) {
    const v1::Series& series = *all[i];
    const auto [place, is_first] =
        places.try_emplace(model::BenchmarkKey(series), benchmarks.size());
    if (is_first) {
      const std::vector<std::string> words = WordsOfName(series.benchmark());
      NamedBenchmark& named = benchmarks.emplace_back(
          NamedBenchmark{series.suite(),
                         model::FormatParameters(series.parameters()),
                         absl::StrJoin(words, ""),
                         {words.begin(), words.end()}});
      for (const std::string& word : words) {
        if (absl::ascii_isdigit(word.front())) named.numbers.insert(word);
      }
    }
    benchmarks[place->second].series[{series.metric(), series.unit()}] = i;
  }
  return benchmarks;
}

bool HoldsName(const NamedBenchmark& whole, const NamedBenchmark& part) {
  constexpr size_t kFewestLetters = 4;
  return (!part.words.empty() &&
          std::ranges::includes(whole.words, part.words)) ||
         (part.letters.size() >= kFewestLetters &&
          absl::StrContains(whole.letters, part.letters));
}

// Greater for a likelier rename.
struct NameSimilarity {
  bool possible = false;
  bool close = false;
  // The Jaccard index of the names' words.
  double shared = 0;
  bool same_suite = false;

  auto operator<=>(const NameSimilarity&) const = default;
};

NameSimilarity SimilarityOf(const NamedBenchmark& a, const NamedBenchmark& b) {
  if (a.parameters != b.parameters ||
      !(std::ranges::includes(a.numbers, b.numbers) ||
        std::ranges::includes(b.numbers, a.numbers))) {
    return {};
  }
  const size_t both = std::ranges::count_if(
      a.words, [&](const std::string& word) { return b.words.contains(word); });
  const size_t either = a.words.size() + b.words.size() - both;
  return {true, HoldsName(a, b) || HoldsName(b, a),
          static_cast<double>(both) /
              static_cast<double>(std::max<size_t>(either, 1)),
          a.suite == b.suite};
}

// The best match of one benchmark so far.
struct BestMatch {
  void Offer(const NameSimilarity& offered, size_t offered_index) {
    if (offered == similarity) tied = true;
    if (offered > similarity) *this = {offered, offered_index};
  }

  NameSimilarity similarity;
  size_t index = 0;
  bool tied = false;
};

using BenchmarkList = std::vector<const NamedBenchmark*>;

// With `only`, the lists hold the only benchmarks that came and went.
void PairBestMatches(const BenchmarkList& gone, const BenchmarkList& added,
                     bool only, std::vector<LikelyRename>& renames) {
  std::vector<BestMatch> of_gone(gone.size());
  std::vector<BestMatch> of_added(added.size());
  for (size_t g = 0; g < gone.size(); ++g) {
    for (size_t a = 0; a < added.size(); ++a) {
      const NameSimilarity similarity = SimilarityOf(*gone[g], *added[a]);
      of_gone[g].Offer(similarity, a);
      of_added[a].Offer(similarity, g);
    }
  }
  for (size_t g = 0; g < gone.size(); ++g) {
    const auto& [similarity, a, tied] = of_gone[g];
    if (!similarity.possible || tied || of_added[a].tied ||
        of_added[a].index != g ||
        !(similarity.close || similarity.shared >= 0.5 || only)) {
      continue;
    }
    for (const auto& [metric, index] : gone[g]->series) {
      const auto found = added[a]->series.find(metric);
      if (found == added[a]->series.end()) continue;
      renames.push_back({index, found->second, similarity.close});
    }
  }
}

}  // namespace

std::vector<LikelyRename> FindLikelyRenames(
    absl::Span<const v1::Series* const> gone,
    absl::Span<const v1::Series* const> added) {
  constexpr size_t kMostPairs = 1'000'000;
  if (gone.empty() || added.empty()) return {};
  const std::vector<NamedBenchmark> before = GatherBenchmarks(gone);
  const std::vector<NamedBenchmark> after = GatherBenchmarks(added);
  // Of very many, only those with the same letters are held against each other.
  const bool few = before.size() * after.size() <= kMostPairs;
  std::map<std::string, std::pair<BenchmarkList, BenchmarkList>> blocks;
  const auto block = [&](const NamedBenchmark& named) -> auto& {
    return blocks[few ? "" : named.letters + named.parameters];
  };
  for (const auto& named : before) block(named).first.push_back(&named);
  for (const auto& named : after) block(named).second.push_back(&named);
  std::vector<LikelyRename> renames;
  for (const auto& [key, lists] : blocks) {
    PairBestMatches(lists.first, lists.second,
                    before.size() == 1 && after.size() == 1, renames);
  }
  return renames;
}

}  // namespace benchwatch::analysis
