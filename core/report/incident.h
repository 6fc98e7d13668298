// An incident's findings in order of urgency, and its layout for a terminal.
#ifndef CORE_REPORT_INCIDENT_H_
#define CORE_REPORT_INCIDENT_H_

#include <string>

#include "benchwatch/v1/finding.pb.h"
#include "core/report/finding_rows.h"
#include "core/report/page.h"
#include "core/report/words.h"

namespace benchwatch::report {

// Its listed findings, largest first, but those that gate and still stand
// before the others, and CPU time last among each.
FindingList ByUrgency(const v1::Incident& incident);

// The same without what has recovered, unless the whole incident has.
FindingList StandingFindings(const v1::Incident& incident);

// "3 benchmarks": those of the StandingFindings that gate.
std::string DescribeExtent(const v1::Incident& incident);

// "and 3 more": the benchmarks of the StandingFindings that none of `shown` is
// of. Empty if there are none.
std::string DescribeRest(const v1::Incident& incident, FindingList shown);

// Its place, its state, what is known of its cause, and its findings. Unless
// `all` is set, sweeps are folded and only the largest are listed. Returns
// false if `all` would have shown more.
bool RenderIncident(const v1::Incident& incident, const Labeler& label,
                    bool all, Page& page);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_INCIDENT_H_
