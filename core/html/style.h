// The one style sheet of all pages and reports.
#ifndef CORE_HTML_STYLE_H_
#define CORE_HTML_STYLE_H_

#include "core/html/markup.h"

namespace benchwatch::html {

// Exactly what a document's style element holds. Nothing else styles it.
Html StyleSheet();

}  // namespace benchwatch::html

#endif  // CORE_HTML_STYLE_H_
