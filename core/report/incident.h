// One incident, for a terminal.
#ifndef CORE_REPORT_INCIDENT_H_
#define CORE_REPORT_INCIDENT_H_

#include <string>
#include <vector>

#include "benchwatch/v1/finding.pb.h"
#include "core/report/finding_rows.h"
#include "core/report/page.h"
#include "core/report/words.h"

namespace benchwatch::report {

// "● open", "○ recovered".
Text DescribeState(v1::State state);

// "accepted", "marked as noise"; empty where no one has said.
std::string DispositionWords(v1::Disposition disposition);

// "Accepted by release-team on 2024-03-01: the price of the new checks".
Text DescribeTriage(const v1::Triage& decision);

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

// For an incident with a `rerun_time`: "with no commit, between two runs of
// c5, at 2024-03-01 02:00 UTC". `commit` is that commit, ready to print.
std::string DescribeRerun(const v1::Incident& incident,
                          const std::string& commit);

// What is known of its cause and its reach, and what people made of it.
std::vector<Text> DescribeCircumstances(const v1::Incident& incident);

// Its place, its state, what is known of its cause, and its findings. Unless
// `all` is set, sweeps are folded and only the largest are listed. Returns
// false if `all` would have shown more.
bool RenderIncident(const v1::Incident& incident, const Labeler& label,
                    bool all, Page& page);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_INCIDENT_H_
