// One incident, for a terminal.
#ifndef CORE_REPORT_INCIDENT_H_
#define CORE_REPORT_INCIDENT_H_

#include "benchwatch/v1/finding.pb.h"
#include "core/report/page.h"
#include "core/report/words.h"

namespace benchwatch::report {

// "● open", "○ recovered".
Text DescribeState(v1::State state);

// Its place, its state, what is known of its cause, and its findings. Unless
// `all` is set, sweeps are folded and only the largest are listed. Returns
// false if `all` would have shown more.
bool RenderIncident(const v1::Incident& incident, const Labeler& label,
                    bool all, Page& page);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_INCIDENT_H_
