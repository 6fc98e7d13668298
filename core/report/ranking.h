// What `top` says.
#ifndef CORE_REPORT_RANKING_H_
#define CORE_REPORT_RANKING_H_

#include "absl/time/time.h"
#include "benchwatch/v1/survey.pb.h"
#include "core/report/survey_view.h"

namespace benchwatch::report {

// Lists the first `limit` items, or all for 0, and any that the plan moves out.
SurveyView ViewRanking(const v1::Ranking& ranking, int limit, absl::Time now);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_RANKING_H_
