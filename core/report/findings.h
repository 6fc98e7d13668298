// A branch's incidents and other findings, for a terminal.
#ifndef CORE_REPORT_FINDINGS_H_
#define CORE_REPORT_FINDINGS_H_

#include <string>

#include "benchwatch/v1/finding.pb.h"
#include "core/report/page.h"

namespace benchwatch::report {

struct FindingsStyle {
  // What was examined, such as "main · 153 series".
  std::string scope;
  // True if these are only some of the findings.
  bool filtered = false;
  // Lists every incident and finding, rather than the newest and the largest.
  bool all = false;
};

// The incidents must come newest first, each with its findings largest first.
// The changes must come in commit order.
void RenderFindings(const v1::Detection& detection, const FindingsStyle& style,
                    Page& page);

// Equal for copies of one finding, which offline has no id.
std::string FindingKey(const v1::Finding& finding);

// Orders findings from the most to the least severe.
bool IsLargerFinding(const v1::Finding& a, const v1::Finding& b);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_FINDINGS_H_
