#include "core/query/selective_jobs.h"

#include <algorithm>
#include <map>
#include <vector>

#include "absl/strings/string_view.h"

namespace benchwatch::query {
namespace {

// What a job reported at one commit.
struct JobReport {
  int commit = 0;
  std::vector<const IdSet*> parts;
};

bool IsSelective(absl::Span<const JobReport> reports, int newest_commit) {
  constexpr size_t kShortestPause = 3;
  IdSet seen;
  IdSet returned;
  int returns = 0;
  for (size_t i = 0; i < reports.size(); ++i) {
    if (i > 0 && reports[i].parts == reports[i - 1].parts) continue;
    IdSet own;
    for (const IdSet* part : reports[i].parts) own |= *part;
    IdSet back = own & seen;
    for (size_t j = i - std::min(i, kShortestPause); j < i; ++j) {
      for (const IdSet* part : reports[j].parts) back = back - *part;
    }
    if (!back.empty()) returns += reports[i].commit == newest_commit ? 2 : 1;
    returned |= back;
    seen |= own;
  }
  return returns >= 2 && 5 * returned.size() >= seen.size();
}

}  // namespace

std::set<std::string> FindSelectiveJobs(absl::Span<const RunEntry> entries,
                                        const model::Timeline& timeline) {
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
