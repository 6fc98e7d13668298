// Results that have no history and no baseline.
#ifndef CORE_HTML_PAGES_RESULTS_PAGE_H_
#define CORE_HTML_PAGES_RESULTS_PAGE_H_

#include <string>

#include "core/html/markup.h"
#include "core/html/site.h"
#include "core/model/history.h"

namespace benchwatch::html {

// The runs' sweeps, measurements and distributions. It draws at most `most` of
// each kind of picture. `runs` must be normalised.
Html ResultSections(const Site& site, const model::Runs& runs, size_t most);

// The same as a document.
std::string ResultsPage(const Site& site, const model::Runs& runs, size_t most);

}  // namespace benchwatch::html

#endif  // CORE_HTML_PAGES_RESULTS_PAGE_H_
