// github-action-benchmark: its custom JSON, and the history in its data.js.
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/formats/readers/action_benches.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/dates.h"
#include "core/formats/syntax/json.h"
#include "core/model/text.h"
#include "core/model/times.h"
#include "core/model/validate.h"

namespace benchwatch::formats {
namespace {

// The action takes the direction from the workflow, whatever the unit is.
void ReadActionCustomJson(const Json& root, absl::string_view /*text*/,
                          Collector& out) {
  ReadActionBenches("", root, {.direction = out.options().direction}, out);
}

bool IsActionCustomJson(const Json& root) {
  return std::ranges::any_of(root.items(), [](const Json& bench) {
    return bench.Has("name") && bench.Has("value") &&
           (bench.Has("unit") || bench["value"].is_number());
  });
}

struct ActionEntry {
  const std::string* suite;
  const Json* entry;
};

// The suites' first entries for a commit make one run, and so do their second.
std::vector<std::vector<ActionEntry>> GroupActionEntries(const Json& suites) {
  std::vector<std::vector<ActionEntry>> runs;
  absl::flat_hash_map<std::pair<std::string, int>, size_t> run_of;
  for (const auto& [suite, entries] : suites.members()) {
    absl::flat_hash_map<std::string, int> repeats;
    for (const Json& entry : entries.items()) {
      const std::string commit = entry["commit"]["id"].Text();
      const auto [run, added] =
          run_of.try_emplace({commit, repeats[commit]++}, runs.size());
      if (added) runs.emplace_back();
      runs[run->second].push_back({&suite, &entry});
    }
  }
  return runs;
}

void StartActionRun(const Json& entry, Collector& out) {
  const Json& described = entry["commit"];
  v1::Run& run = out.StartRun();
  run.set_commit(model::ToStorableText(described["id"].Text()));
  if (run.commit().empty()) {
    out.Fail(entry.line(),
             "an entry has no commit id; add it, or delete the entry");
  }
  v1::Commit& commit = *run.add_ancestry();
  commit.set_revision(run.commit());
  const std::string message = described["message"].Text();
  commit.set_subject(model::ToStorableText(
      message.substr(0, message.find('\n')), model::kMaxTextBytes));
  commit.set_author(model::ToStorableText(described["author"]["name"].Text(),
                                          model::kMaxNameBytes));
  // "https://github.com/owner/name/commit/HASH", or ".../pull/7/commits/HASH".
  const std::string url =
      model::ToStorableText(described["url"].Text(), model::kMaxNameBytes);
  const size_t end = std::min(url.rfind("/commit/"), url.rfind("/pull/"));
  if (url.starts_with("https://") && end != std::string::npos &&
      end > url.find('/', 8))
    (*run.mutable_links())["repository"] = url.substr(0, end);
  if (const auto time = DateStyle().Parse(entry["date"].Text()); time.ok()) {
    *commit.mutable_time() = *run.mutable_start_time() = model::ToProto(*time);
  }
  if (const auto time = DateStyle().Parse(described["timestamp"].Text());
      time.ok()) {
    *commit.mutable_time() = model::ToProto(*time);
  }
}

void ReadActionEntry(const std::string& suite, const Json& entry,
                     Collector& out) {
  const std::string tool = entry["tool"].Text();
  Name name{.suite = suite};
  if (tool == "customBiggerIsBetter") {
    name.direction = v1::DIRECTION_HIGHER_IS_BETTER;
  } else if (tool == "customSmallerIsBetter") {
    name.direction = v1::DIRECTION_LOWER_IS_BETTER;
  }
  ReadActionBenches(tool, entry["benches"], name, out);
}

void ReadActionHistory(const Json& root, absl::string_view /*text*/,
                       Collector& out) {
  for (const auto& run : GroupActionEntries(root["entries"])) {
    StartActionRun(*run.front().entry, out);
    for (const auto& [suite, entry] : run) ReadActionEntry(*suite, *entry, out);
    out.GateWhereNothingDoes();
  }
}

bool IsActionHistory(const Json& root) {
  const absl::Span<const Json::Member> suites = root["entries"].members();
  return root["entries"].is_object() &&
         (root.Has("lastUpdate") ||
          (!suites.empty() && suites[0].second.first().Has("benches")));
}

}  // namespace

const JsonFormat kActionCustomJson = {"gab-custom-json", IsActionCustomJson,
                                      ReadActionCustomJson};
const JsonFormat kActionHistory = {"gab-data-js", IsActionHistory,
                                   ReadActionHistory};

}  // namespace benchwatch::formats
