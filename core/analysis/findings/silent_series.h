// Where a series stops, or resumes, reporting while its CI job goes on.
#ifndef CORE_ANALYSIS_FINDINGS_SILENT_SERIES_H_
#define CORE_ANALYSIS_FINDINGS_SILENT_SERIES_H_

#include <string>
#include <vector>

#include "benchwatch/v1/finding.pb.h"
#include "core/analysis/findings/windows.h"
#include "core/model/history.h"

namespace benchwatch::analysis {

// When each of a window's CI jobs ran. Keeps a reference to `window`.
class JobSchedule {
 public:
  explicit JobSchedule(const WindowView& window);

  // An older series' first report may end a silence that began before the
  // window, so it is returned as a resumption with no `points_before`.
  std::vector<v1::Finding> FindSilences(
      const model::SeriesHistory& series) const;

 private:
  struct Job {
    std::string name;
    // The commits at which it had the chance to report all of its series.
    std::vector<int> commits;
  };
  struct Report {
    int commit;
    int run;
  };

  void AddSilencesOfJob(const v1::Series& series,
                        const std::vector<Report>& reports, int job,
                        std::vector<v1::Finding>& findings) const;
  bool CouldHaveMoved(const Report& last, int missed) const;
  v1::Finding NewSilence(const v1::Series& series, int job, int last_good,
                         int commit, v1::Effect effect) const;

  const WindowView& window_;
  std::vector<Job> jobs_;
  std::vector<int> job_of_run_;
};

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_FINDINGS_SILENT_SERIES_H_
