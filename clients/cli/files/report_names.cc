#include "clients/cli/files/report_names.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <system_error>
#include <tuple>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/formats/syntax/match.h"
#include "core/model/text.h"

namespace benchwatch::cli {
namespace {

using formats::Holds;
using formats::Matches;

// All parts of `text` that the one group of `pattern` matches.
std::vector<std::string> FindAll(const std::string& text,
                                 const LazyRE2& pattern) {
  std::vector<std::string> found;
  re2::StringPiece rest(text);
  for (std::string part; RE2::FindAndConsume(&rest, *pattern, &part);) {
    found.push_back(part);
  }
  return found;
}

std::string Replaced(std::string text, const LazyRE2& pattern,
                     const char* replacement) {
  RE2::GlobalReplace(&text, *pattern, replacement);
  return text;
}

std::vector<std::string> WordsOfName(const std::string& name) {
  static const LazyRE2 kWord = {"([[:alnum:]]+)"};
  return FindAll(name, kWord);
}

bool IsAllDecimal(const std::string& word) {
  return absl::c_all_of(word, absl::ascii_isdigit);
}

// The words that can only be hashes. `git describe` puts a "g" before one.
std::set<std::string> HashesInName(const std::string& name) {
  static const LazyRE2 kHash = {"g?([[:xdigit:]]{7,64})"};
  std::set<std::string> hashes;
  for (const std::string& word : WordsOfName(name)) {
    if (std::string hash; Matches(word, kHash, &hash) && !IsAllDecimal(word)) {
      hashes.insert(hash);
    }
  }
  return hashes;
}

std::optional<absl::Time> DateInName(const std::string& name) {
  static const LazyRE2 kDate = {
      R"((?:^|\D)((?:19[7-9]|20\d)\d)[-./_]?(\d\d)[-./_]?(\d\d))"
      R"((?:[-T_ ]?([01]\d|2[0-3])[-:._]?([0-5]\d)(?:[-:._]?([0-5]\d))?)?(?:\D|$))"};
  std::string year, month, day, hour, minute, second;
  absl::Time time;
  const auto or_zero = [](const std::string& digits) {
    return digits.empty() ? "00" : digits;
  };
  if (!Holds(name, kDate, &year, &month, &day, &hour, &minute, &second) ||
      !absl::ParseTime(
          "%Y-%m-%d %H:%M:%S",
          absl::StrCat(year, "-", month, "-", day, " ", or_zero(hour), ":",
                       or_zero(minute), ":", or_zero(second)),
          &time, nullptr)) {
    return std::nullopt;
  }
  return time;
}

// One short hash in 27 has no letter. Among other hashes, its length tells it.
std::set<std::string> DecimalHashesInName(const std::string& name,
                                          const std::set<size_t>& lengths) {
  std::set<std::string> hashes;
  for (const std::string& word : WordsOfName(name)) {
    if (IsAllDecimal(word) && lengths.contains(word.size()) &&
        !DateInName(word)) {
      hashes.insert(word);
    }
  }
  return hashes;
}

absl::Status UnclearCommit(const std::string& name, absl::string_view cause) {
  return absl::InvalidArgumentError(
      absl::StrCat(name, ": cannot tell its commit, as ", cause,
                   "\nName each report, or its folder, after its commit, as in "
                   "2024-01-15-3fa9c1d.json. Move other files away."));
}

NamedCommit CommitOfHash(const std::string& name, const std::string& hash) {
  // What lies below the commit's own folder says nothing of its order.
  const size_t start = name.find(hash);
  const size_t end = start + hash.size();
  const std::string before = name.substr(0, start);
  const std::string after = name.substr(end, name.find('/', end) - end);
  return {
      .revision = absl::AsciiStrToLower(hash),
      .is_hash = true,
      .time = DateInName(absl::StrCat(before, " x ", after)),
      .label = absl::c_any_of(before, absl::ascii_isdigit) ? before : after};
}

// Without hashes, the commit is the folder's name, or the file's.
NamedCommit CommitOfStem(const std::string& name) {
  static const LazyRE2 kExtensions = {R"((?:\.[[:alpha:]]+)+$)"};
  const size_t slash = name.find('/');
  const std::string stem = slash == std::string::npos
                               ? Replaced(name, kExtensions, "")
                               : name.substr(0, slash);
  return {.revision = model::ToStorableText(stem),
          .time = DateInName(stem),
          .label = stem};
}

// The label's numbers, in a form that sorts by value whatever their size.
std::vector<std::pair<size_t, std::string>> NumbersOf(
    const NamedCommit& commit) {
  static const LazyRE2 kNumber = {R"(0*(\d+))"};
  std::vector<std::pair<size_t, std::string>> numbers;
  for (const std::string& digits : FindAll(commit.label, kNumber)) {
    numbers.emplace_back(digits.size(), digits);
  }
  return numbers;
}

}  // namespace

std::vector<std::string> NamesBelow(const std::vector<std::string>& paths,
                                    const std::vector<std::string>& files) {
  const auto parts_of = [](const std::string& path) {
    std::error_code ignored;
    return std::filesystem::absolute(path, ignored).lexically_normal();
  };
  std::filesystem::path root = parts_of(paths.front());
  for (const std::string& path : paths) {
    const std::filesystem::path whole = parts_of(path);
    std::filesystem::path shared;
    for (auto part = root.begin(), end = std::ranges::mismatch(root, whole).in1;
         part != end; ++part) {
      shared /= *part;
    }
    root = std::move(shared);
  }
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const std::string& file : files) {
    names.push_back(parts_of(file).lexically_relative(root).string());
  }
  return names;
}

absl::StatusOr<std::vector<NamedCommit>> FindCommitsInNames(
    const std::vector<std::string>& names) {
  std::set<size_t> lengths;
  for (const std::string& name : names) {
    for (const std::string& hash : HashesInName(name))
      lengths.insert(hash.size());
  }
  std::vector<NamedCommit> commits;
  std::map<std::string, size_t> places;
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string& name = names[i];
    std::set<std::string> hashes = HashesInName(name);
    if (hashes.empty()) hashes = DecimalHashesInName(name, lengths);
    if (hashes.size() > 1) {
      return UnclearCommit(name, "its name has several hashes");
    }
    if (hashes.empty() && !lengths.empty()) {
      return UnclearCommit(name, "its name has no hash, unlike the others");
    }
    NamedCommit commit = hashes.empty() ? CommitOfStem(name)
                                        : CommitOfHash(name, *hashes.begin());
    if (!commit.is_hash && !absl::c_any_of(commit.label, absl::ascii_isdigit)) {
      return UnclearCommit(
          name, "neither it nor its name has a hash, a date or a number");
    }
    const auto [place, added] =
        places.try_emplace(commit.revision, commits.size());
    if (added) commits.push_back(std::move(commit));
    commits[place->second].reports.push_back(i);
  }
  return commits;
}

absl::Status OrderByNames(std::vector<NamedCommit>& commits) {
  static const LazyRE2 kNumbers = {R"(\d+(?:\.\d+)*)"};
  static const LazyRE2 kYearNotFirst = {
      R"((?:^|\D)(?:\d\d?[-._]\d\d?[-._](?:19|20)\d\d|\d\d-\d\d-\d\d)(?:\D|$))"};
  const bool all_dated = std::ranges::all_of(
      commits,
      [](const NamedCommit& commit) { return commit.time.has_value(); });
  const auto unordered = [](const NamedCommit& one, const NamedCommit& other,
                            absl::string_view cause) {
    return absl::InvalidArgumentError(absl::StrCat(
        "cannot tell whether ", model::Quote(one.revision), " or ",
        model::Quote(other.revision), " came first, as ", cause,
        "\nPass --repo DIR for a checkout that has them, or start the names "
        "with a number or a date such as 2024-01-15."));
  };
  for (size_t i = 0; i < commits.size() && commits.size() > 1 && !all_dated;
       ++i) {
    NamedCommit& commit = commits[i];
    const NamedCommit& other = commits[i == 0 ? 1 : 0];
    commit.time.reset();
    if (Holds(commit.label, kYearNotFirst)) {
      return unordered(commit, other, "a date does not start with its year");
    }
    if (Replaced(commit.label, kNumbers, "0") !=
        Replaced(other.label, kNumbers, "0")) {
      return unordered(commit, other,
                       "their names differ in more than numbers");
    }
  }
  const auto key = [](const NamedCommit& commit) {
    return std::tuple(commit.time, NumbersOf(commit));
  };
  std::ranges::stable_sort(commits, {}, key);
  const auto tie = std::ranges::adjacent_find(commits, {}, key);
  if (tie == commits.end()) return absl::OkStatus();
  return unordered(tie[0], tie[1],
                   "no date or number in their names tells them apart");
}

bool NamesHashesInOrder(const std::vector<std::string>& names) {
  absl::StatusOr<std::vector<NamedCommit>> commits = FindCommitsInNames(names);
  return commits.ok() && commits->size() > 1 && commits->front().is_hash &&
         OrderByNames(*commits).ok();
}

bool DifferOnlyInNumbers(const std::string& one, const std::string& other) {
  const auto words = [](const std::string& name) {
    static const LazyRE2 kCounter = {R"(\d+(?:T\d+Z?)?|\d+Z)"};
    std::vector<std::string> all = WordsOfName(name);
    std::erase_if(
        all, [](const std::string& word) { return Matches(word, kCounter); });
    return all;
  };
  return words(one) == words(other);
}

}  // namespace benchwatch::cli
