// Variants side by side.
#ifndef CORE_HTML_PAGES_MATRIX_PAGE_H_
#define CORE_HTML_PAGES_MATRIX_PAGE_H_

#include <string>

#include "absl/time/time.h"
#include "benchwatch/v1/survey.pb.h"
#include "core/html/site.h"

namespace benchwatch::html {

// The matrix's tables and sweeps, and each cell's distribution in the first
// `most` rows that have repeats. Ages are counted to `now`.
std::string MatrixPage(const Site& site, const v1::Matrix& matrix, size_t most,
                       absl::Time now);

}  // namespace benchwatch::html

#endif  // CORE_HTML_PAGES_MATRIX_PAGE_H_
