// What `top` or `matrix` says, before it is laid out.
#ifndef CORE_REPORT_SURVEY_VIEW_H_
#define CORE_REPORT_SURVEY_VIEW_H_

#include <string>
#include <vector>

#include "absl/time/time.h"
#include "benchwatch/v1/survey.pb.h"
#include "core/report/page.h"

namespace benchwatch::report {

struct SurveyView {
  Text headline;
  // Which runs it describes.
  std::string context;
  // Every row has all its cells.
  std::vector<Table> tables;
  // Conclusions, and then the limits of the report.
  std::vector<Text> notes;
};

void RenderSurvey(const SurveyView& view, Page& page);
std::string SurveyMarkdown(const SurveyView& view);

// "3 days ago". Empty if the time is unknown.
std::string DescribeAge(const v1::Origin& origin, absl::Time now);

// "commit 3fa9c1d2e0, 3 days ago · linux-arm64 · 4 runs".
std::string DescribeOrigin(const v1::Origin& origin, absl::Time now);

// "2 failed, 1 timed out"; empty if none did.
std::string DescribeFailures(int failed, int timed_out);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_SURVEY_VIEW_H_
