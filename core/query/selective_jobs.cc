#include "core/query/selective_jobs.h"

#include <algorithm>
#include <map>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/strings/string_view.h"

namespace benchwatch::query {
namespace {

// What a job reported at one commit.
struct JobReport {
  int commit = 0;
  absl::InlinedVector<const IdSet*, 2> parts;
};

bool IsSelective(absl::Span<const JobReport> reports, int newest_commit) {
  constexpr size_t kLongPause = 3;
  IdSet seen;
  IdSet returned;
  int long_returns = 0;
  size_t all_returns = 0;
  for (size_t i = 0; i < reports.size(); ++i) {
    if (i > 0 && reports[i].parts == reports[i - 1].parts) continue;
    IdSet own;
    for (const IdSet* part : reports[i].parts) own |= *part;
    IdSet back = own & seen;
    for (size_t pause = 1; pause <= std::min(i, kLongPause) && !back.empty();
         ++pause) {
      for (const IdSet* part : reports[i - pause].parts) back = back - *part;
      if (back.empty()) break;
      returned |= back;
      if (pause == 1) ++all_returns;
      if (pause == kLongPause)
        long_returns += reports[i].commit == newest_commit ? 2 : 1;
    }
    seen |= own;
  }
  const bool often = all_returns >= std::max<size_t>(4, reports.size() / 5);
  return (long_returns >= 2 || often) && 5 * returned.size() >= seen.size();
}

}  // namespace

std::set<std::string> FindSelectiveJobs(absl::Span<const RunEntry> entries,
                                        const model::Timeline& timeline) {
  if (std::ranges::all_of(timeline.runs, [&](const model::TimelineRun& entry) {
        return entries[entry.row].series ==
               entries[timeline.runs.front().row].series;
      })) {
    return {};
  }
  std::map<absl::string_view, std::vector<JobReport>> by_job;
  for (const auto& [commit, run, row] : timeline.runs) {
    std::vector<JobReport>& reports = by_job[run->job()];
    if (reports.empty() || reports.back().commit != commit) {
      reports.push_back({commit});
    }
    reports.back().parts.push_back(entries[row].series);
  }
  std::set<std::string> selective;
  for (const auto& [job, reports] : by_job) {
    if (IsSelective(reports, timeline.runs.back().commit))
      selective.emplace(job);
  }
  return selective;
}

}  // namespace benchwatch::query
