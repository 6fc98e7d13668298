// Findings as Markdown, for release notes.
#ifndef CORE_REPORT_RELEASE_NOTES_H_
#define CORE_REPORT_RELEASE_NOTES_H_

#include <string>

#include "benchwatch/v1/finding.pb.h"
#include "core/report/findings.h"
#include "core/report/forge_links.h"

namespace benchwatch::report {

// A table each of the improvements, the regressions and the other changes, the
// largest first. Unless `style.all`, it leaves out regressions that were won
// back or marked as noise, with the improvements that won them back.
std::string FindingsMarkdown(const v1::Detection& detection,
                             const FindingsStyle& style,
                             const ForgeLinks& links);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_RELEASE_NOTES_H_
