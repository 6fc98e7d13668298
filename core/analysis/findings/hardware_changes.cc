#include "core/analysis/findings/hardware_changes.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"
#include "core/model/metrics.h"

namespace benchwatch::analysis {
namespace {

// For each fact, its value in each run, nearest to the change first.
using FactValues = std::map<std::string, std::vector<std::string>>;

FactValues RecordedFacts(absl::Span<const v1::Run* const> runs) {
  constexpr double kGibibyte = 1 << 30;
  FactValues facts;
  for (size_t i = 0; i < runs.size(); ++i) {
    const auto record = [&](const std::string& name, std::string value) {
      if (value.empty()) return;
      facts[name].resize(runs.size());
      facts[name][i] = std::move(value);
    };
    for (const auto& [name, value] : runs[i]->labels()) record(name, value);
    const v1::Hardware& hardware = runs[i]->hardware();
    record("cpu_model", hardware.cpu_model());
    record("architecture", hardware.architecture());
    record("kernel", hardware.kernel());
    if (hardware.cores() > 0) record("cores", absl::StrCat(hardware.cores()));
    // Machines of one kind report slightly different amounts.
    if (hardware.memory_bytes() > 0) {
      record("memory",
             absl::StrFormat("%.0f GiB", hardware.memory_bytes() / kGibibyte));
    }
  }
  return facts;
}

// The values nearest to the change; nothing if most runs have their own.
std::optional<std::string> SteadyValues(absl::Span<const std::string> values) {
  constexpr size_t kNearestRuns = 8;
  values = values.subspan(0, kNearestRuns);
  std::set<std::string> distinct(values.begin(), values.end());
  if (2 * distinct.size() > values.size() + 1) return std::nullopt;
  distinct.erase("");
  return absl::StrJoin(distinct, ", ");
}

bool MeasuredAcross(const model::SeriesHistory& series,
                    const model::Timeline& timeline, int commit) {
  return !series.observations.empty() &&
         timeline.runs[series.observations.front().run].commit < commit &&
         timeline.runs[series.observations.back().run].commit >= commit;
}

}  // namespace

std::vector<v1::Difference> LastingDifferences(
    const model::SeriesHistory& series, const model::Timeline& timeline,
    int last_good, int first_bad) {
  constexpr size_t kRunsBefore = 20;
  constexpr size_t kRunsAfter = 8;
  std::vector<const v1::Run*> earlier;
  std::vector<const v1::Run*> later;
  for (const model::Observation& observation : series.observations) {
    const model::TimelineRun& entry = timeline.runs[observation.run];
    // A run that recorded nothing says nothing of the machine.
    if (!entry.run->has_hardware() && entry.run->labels().empty()) continue;
    if (entry.commit <= last_good) earlier.push_back(entry.run);
    if (entry.commit >= first_bad) later.push_back(entry.run);
  }
  if (earlier.empty() || later.empty()) return {};
  std::ranges::reverse(earlier);
  earlier.resize(std::min(earlier.size(), kRunsBefore));
  later.resize(std::min(later.size(), kRunsAfter));

  FactValues before = RecordedFacts(earlier);
  FactValues after = RecordedFacts(later);
  for (const auto& [name, values] : after) before[name].resize(earlier.size());
  std::vector<v1::Difference> differences;
  for (const auto& [name, old_values] : before) {
    std::vector<std::string>& new_values = after[name];
    new_values.resize(later.size());
    const auto was = SteadyValues(old_values);
    const auto is = SteadyValues(new_values);
    if (!was || !is ||
        std::ranges::find_first_of(old_values, new_values) !=
            old_values.end()) {
      continue;
    }
    v1::Difference& difference = differences.emplace_back();
    difference.set_name(name);
    difference.set_before(*was);
    difference.set_after(*is);
  }
  return differences;
}

void MarkMovedSuites(const model::History& history,
                     std::vector<v1::Finding>& findings) {
  // The same suite and the same difference: its name and its new value.
  std::map<std::tuple<std::string, std::string, std::string>,
           std::vector<v1::Finding*>>
      by_difference;
  for (v1::Finding& finding : findings) {
    if (finding.kind() != v1::KIND_STEP) continue;
    for (const v1::Difference& difference : finding.hardware_changes()) {
      by_difference[{finding.suite(), difference.name(), difference.after()}]
          .push_back(&finding);
    }
  }
  const std::vector<std::string>& commits = history.timeline.commits;
  for (const auto& [key, moved] : by_difference) {
    const auto commit = static_cast<int>(
        std::ranges::find(commits, moved.front()->commit()) - commits.begin());
    const std::string& suite = moved.front()->suite();
    const auto measured =
        std::ranges::count_if(history.series, [&](const auto& series) {
          return series.series.suite() == suite && !series.series.auxiliary() &&
                 MeasuredAcross(series, history.timeline, commit);
        });
    std::vector<v1::Finding*> gating = moved;
    std::erase_if(gating,
                  [](const auto* finding) { return finding->auxiliary(); });
    model::KeepMainMetrics(gating);
    if (2 * std::ssize(gating) > measured) {
      for (v1::Finding* finding : moved) finding->set_suite_moved(true);
    }
  }
}

}  // namespace benchwatch::analysis
