// Where the time goes.
#ifndef CORE_SURVEY_TOP_H_
#define CORE_SURVEY_TOP_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/survey.pb.h"
#include "core/model/history.h"
#include "core/survey/filter.h"

namespace benchwatch::survey {

enum class Grouping { kNone, kSuite, kFolder };

struct TopOptions {
  Filter filter;
  // As PathFits takes them. An item joins the group of the first that fits.
  std::vector<std::string> groups;
  // For the other items. A folder is that of the suite, else of the benchmark.
  Grouping grouping = Grouping::kNone;
  // If not 0, folders end this many levels below the one that all share.
  int depth = 0;
  bool by_growth = false;
  // In seconds.
  std::optional<double> budget;
  int jobs = 1;
};

// Ranks the items of `runs`, which must be normalised and of one environment:
// shards merge, and reruns are more trials. `earlier` is empty, or holds the
// runs to measure growth from.
absl::StatusOr<v1::Ranking> Rank(const model::Runs& runs,
                                 const model::Runs& earlier,
                                 const TopOptions& options);

}  // namespace benchwatch::survey

#endif  // CORE_SURVEY_TOP_H_
