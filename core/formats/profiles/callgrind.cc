// The Callgrind format, of which cachegrind's is a subset:
// https://valgrind.org/docs/manual/cl-format.html
#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/formats/profiles/read_profile.h"
#include "core/formats/profiles/skipped_lines.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/profile/call_graph.h"
#include "core/profile/names.h"

namespace benchwatch::formats {
namespace {

// Functions, calls between them, and objects.
constexpr size_t kMaxCallgrindEntries = 1'000'000;

bool IsCallgrind(const InputStart& start) {
  const auto has = [&](absl::string_view key) {
    return std::ranges::any_of(start.lines, [key](const std::string& line) {
      return absl::StartsWith(line, key);
    });
  };
  return has("events:") && (has("fn=") || has("creator: callgrind"));
}

// "f'2'g" is f, in its second level of recursion and called by g. Apostrophes
// in brackets are Rust's lifetimes.
absl::string_view WithoutCallers(absl::string_view name) {
  for (size_t at = name.find('\''); at != absl::string_view::npos;
       at = name.find('\'', at + 1)) {
    if (at > 0 && !absl::StrContains("<& ", name[at - 1])) {
      return name.substr(0, at);
    }
  }
  return name;
}

// A name is "(12) text" at first, and just "(12)" from then on. Returns the
// "(12)", or all of a name that has none, and leaves the text in `name`.
absl::string_view TakeNameId(absl::string_view& name) {
  const size_t end = name.find_first_not_of("0123456789", 1);
  if (!absl::StartsWith(name, "(") || end == 1 ||
      end == absl::string_view::npos || name[end] != ')') {
    return name;
  }
  const absl::string_view id = name.substr(0, end + 1);
  name = absl::StripLeadingAsciiWhitespace(name.substr(end + 1));
  return id;
}

std::vector<absl::string_view> CallgrindWords(absl::string_view text) {
  return absl::StrSplit(text, absl::ByAnyChar(" \t"), absl::SkipEmpty());
}

class CallgrindReader {
 public:
  absl::Status Read(const Line& line) {
    absl::string_view text = line.trimmed;
    if (text.empty() || text[0] == '#') return absl::OkStatus();
    if (!line.starts || !line.ends) {
      skipped_.Add(line);
    } else if (absl::ascii_isdigit(text[0]) ||
               absl::StrContains("+-*", text[0])) {
      if (!ReadCosts(text)) skipped_.Add(line);
    } else if (absl::ConsumePrefix(&text, "fn=")) {
      function_ = NodeOf(text, object_);
    } else if (absl::ConsumePrefix(&text, "cfn=")) {
      callee_ = NodeOf(text, callee_object_.empty() ? object_ : callee_object_);
    } else if (absl::ConsumePrefix(&text, "ob=")) {
      object_ = ObjectOf(text);
    } else if (absl::ConsumePrefix(&text, "cob=")) {
      callee_object_ = ObjectOf(text);
    } else if (absl::StartsWith(text, "calls=")) {
      in_call_ = true;
      callee_object_.clear();
    } else {
      ReadHeader(text);
    }
    if (graph_.size() + calls_ + objects_.size() <= kMaxCallgrindEntries) {
      return absl::OkStatus();
    }
    return absl::InvalidArgumentError(absl::StrCat(
        "it has more than ", kMaxCallgrindEntries,
        " functions and calls; record it with a lower --separate-callers"));
  }

  absl::StatusOr<ProfileFile> Finish() && {
    // Costs are in no order, so a part of the file would blame wrongly.
    constexpr double kLeastOfSummary = 0.99;
    if (total_ < kLeastOfSummary * summary_) {
      return absl::InvalidArgumentError(
          "its costs add up to less than its summary, so it is cut off; let "
          "valgrind finish, and copy the whole file");
    }
    ProfileFile file;
    profile::AddCallGraph(graph_, tree_);
    tree_.WriteTo(file.profile);
    file.profile.set_unit(
        event_ == "Ir" ? "instructions"
                       : model::ToStorableText(event_, model::kMaxNameBytes));
    skipped_.AddWarning("a function's cost", file.warnings);
    return file;
  }

 private:
  void ReadHeader(absl::string_view text) {
    if (absl::ConsumePrefix(&text, "positions:")) {
      positions_ = CallgrindWords(text).size();
    } else if (absl::ConsumePrefix(&text, "events:")) {
      const std::vector<absl::string_view> events = CallgrindWords(text);
      if (events.empty()) return;
      const auto instructions = std::ranges::find(events, "Ir");
      column_ =
          instructions == events.end() ? 0 : instructions - events.begin();
      event_ = std::string(events[column_]);
    } else if (absl::ConsumePrefix(&text, "summary:") && event_ == "Ir") {
      const std::vector<absl::string_view> sums = CallgrindWords(text);
      uint64_t sum = 0;
      if (column_ < sums.size() && absl::SimpleAtoi(sums[column_], &sum)) {
        summary_ += static_cast<double>(sum);
      }
    }
  }

  bool ReadCosts(absl::string_view text) {
    const bool is_call = std::exchange(in_call_, false);
    const std::vector<absl::string_view> words = CallgrindWords(text);
    if (function_ < 0 || event_.empty()) return false;
    // Zeros at the end are left out, and cachegrind may write one as a dot.
    const size_t place = positions_ + column_;
    if (place >= words.size() || words[place] == ".") return true;
    uint64_t count = 0;
    if (!absl::SimpleAtoi(words[place], &count)) return false;
    const auto cost = static_cast<double>(count);
    if (!is_call) {
      graph_[function_].cost += cost;
      total_ += cost;
    } else if (callee_ >= 0) {
      const auto [call, added] = graph_[callee_].callers.try_emplace(function_);
      call->second += cost;
      calls_ += added ? 1 : 0;
    }
    return true;
  }

  std::string ObjectOf(absl::string_view name) {
    std::string& object = objects_[absl::HashOf(TakeNameId(name))];
    if (!name.empty()) {
      object = model::ToStorableText(profile::NameOfObject(name),
                                     model::kMaxNameBytes);
    }
    return object;
  }

  int NodeOf(absl::string_view name, const std::string& object) {
    const size_t id = absl::HashOf(TakeNameId(name));
    const int next = static_cast<int>(graph_.size());
    if (name.empty()) {
      const auto known = nodes_.find(id);
      if (known != nodes_.end()) return known->second;
    }
    // Files that were joined use the same ids for other names.
    const auto [entry, added] = nodes_.try_emplace(absl::HashOf(name), next);
    const int node = entry->second;
    if (nodes_.size() <= 2 * kMaxCallgrindEntries) nodes_[id] = node;
    if (!added) return node;
    name = WithoutCallers(name);
    const bool has_symbol = !absl::StartsWith(name, "0x") && name != "???";
    graph_.push_back({.function = tree_.Symbol(has_symbol ? name : object)});
    return node;
  }

  profile::CallTree tree_;
  std::vector<profile::CallGraphNode> graph_;
  // By the hashes of ids and names, as the names can be very long.
  absl::flat_hash_map<size_t, int> nodes_;
  absl::flat_hash_map<size_t, std::string> objects_;
  size_t calls_ = 0;
  SkippedLines skipped_;

  // How many columns come before the costs, and which cost is read.
  size_t positions_ = 1;
  size_t column_ = 0;
  std::string event_;
  double total_ = 0;
  double summary_ = 0;

  // What the next costs belong to.
  std::string object_;
  std::string callee_object_;
  int function_ = -1;
  int callee_ = -1;
  bool in_call_ = false;
};

absl::StatusOr<ProfileFile> ReadCallgrind(std::istream& input) {
  CallgrindReader reader;
  RETURN_IF_ERROR(
      ForEachLine(input, [&](const Line& line) { return reader.Read(line); }));
  return std::move(reader).Finish();
}

}  // namespace

const ProfileFormat kCallgrind = {"callgrind", IsCallgrind, ReadCallgrind};

}  // namespace benchwatch::formats
