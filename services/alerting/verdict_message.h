// What a pull request is told of its comparison.
#ifndef SERVICES_ALERTING_VERDICT_MESSAGE_H_
#define SERVICES_ALERTING_VERDICT_MESSAGE_H_

#include <string>

#include "benchwatch/v1/comparison.pb.h"
#include "services/alerting/forges/forge.h"

namespace benchwatch::alerting {

// Whether all shards and all expected environments have reported.
bool IsComplete(const v1::Comparison& comparison);

// 0 for a verdict that passes, and more the worse it is. The numbers are
// stored.
int SeverityOf(const v1::Comparison& comparison);

// In all of these, `link` leads to the full page, or is empty.

// The last line of a comment, in Markdown.
std::string FullReportLine(const std::string& link);

// The caller fills in the status's name.
CommitStatus StatusOf(const v1::Comparison& comparison,
                      const std::string& link);

// Short enough for every forge. `newer_head` is the pull request's head if that
// is not the commit which was judged, and else empty.
std::string VerdictComment(const v1::Comparison& comparison,
                           const std::string& newer_head,
                           const std::string& link);

// Says that the verdict got worse.
std::string WorseningNote(const v1::Comparison& comparison,
                          const std::string& link);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_VERDICT_MESSAGE_H_
