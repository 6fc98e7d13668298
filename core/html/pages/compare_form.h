// The form that chooses two revisions to compare.
#ifndef CORE_HTML_PAGES_COMPARE_FORM_H_
#define CORE_HTML_PAGES_COMPARE_FORM_H_

#include <string>

#include "benchwatch/v1/ingestion.pb.h"
#include "core/html/site.h"

namespace benchwatch::html {

// It suggests the branches, and leads to the comparison's page.
std::string CompareFormPage(const Site& site,
                            const v1::ListBranchesResponse& branches);

}  // namespace benchwatch::html

#endif  // CORE_HTML_PAGES_COMPARE_FORM_H_
