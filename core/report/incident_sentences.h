// Every sentence about an incident. The terminal, the pages, comments and Slack
// messages all take their wording from here.
#ifndef CORE_REPORT_INCIDENT_SENTENCES_H_
#define CORE_REPORT_INCIDENT_SENTENCES_H_

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "benchwatch/v1/finding.pb.h"
#include "core/report/text.h"

namespace benchwatch::report {

// "● open", "○ recovered".
Text DescribeState(v1::State state);

// "accepted", "marked as noise"; empty where no one has said.
std::string DispositionWords(v1::Disposition disposition);

// "Accepted by release-team on 2024-03-01: the price of the new checks".
Text DescribeTriage(const v1::Triage& decision);

// The subject of the commit that caused it. Empty if it came with no commit.
std::string BlamedSubject(const v1::Incident& incident);

// For a page: "● open: 3 benchmarks got worse at c20".
Text IncidentHeadline(const v1::Incident& incident);

// For a page or a terminal, in paragraphs: its cause, its outcome, the
// environments that it reached, and what people decided about it.
std::vector<Text> DescribeCircumstances(const v1::Incident& incident);

// For an alert: "✗ Regression: incident 12".
std::string AlertTitle(const v1::Incident& incident, bool reopened);

// Escapes users' text, such as a branch's name, for one kind of markup.
using Quoter = absl::FunctionRef<std::string(absl::string_view)>;

// For an alert, in one paragraph: its branch, its cause and its outcome.
std::string AlertSummary(const v1::Incident& incident, Quoter quote);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_INCIDENT_SENTENCES_H_
