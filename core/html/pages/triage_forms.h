// The forms for decisions, assignees and excluding runs. A report file has
// none.
#ifndef CORE_HTML_PAGES_TRIAGE_FORMS_H_
#define CORE_HTML_PAGES_TRIAGE_FORMS_H_

#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/finding.pb.h"
#include "core/html/markup.h"
#include "core/html/site.h"
#include "core/model/history.h"

namespace benchwatch::html {

Html IncidentTriageCard(const Site& site, const v1::Incident& incident);

// A decision covers all of a pull request's head, against its own base. Unless
// that is what the page shows, which `whole` says, it links to one that does.
Html ComparisonTriageCard(const Site& site, const v1::Comparison& comparison,
                          bool whole);

// Excludes one of `runs`, or includes one again.
Html ExclusionCard(const Site& site, const model::Runs& runs);
Html ExclusionCard(const Site& site, const v1::Run& run);

// A table of the runs behind a page, and their ExclusionCard.
Html RunsSection(const Site& site, const Html& title, const model::Runs& runs);

}  // namespace benchwatch::html

#endif  // CORE_HTML_PAGES_TRIAGE_FORMS_H_
