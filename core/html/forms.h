// What all forms that change something share: fields, signing in, refusals.
// Each is posted to the address of its own page. A report file has none.
#ifndef CORE_HTML_FORMS_H_
#define CORE_HTML_FORMS_H_

#include <string>

#include "core/html/markup.h"
#include "core/html/site.h"

namespace benchwatch::html {

// A part of StyleSheet.
Html FormStyles();

// `name` is one of those in viewer.h.
Html PostForm(const char* name, const Html& content);

// The value of a field: what was typed, if `form` was refused, or else `usual`.
std::string ValueToShow(const Viewer& viewer, const char* form,
                        const std::string& field, const std::string& usual);

Html TextField(const Html& label, const std::string& name,
               const std::string& value, bool required = false);

// For a page's header: who is signed in, and a way to sign in or out.
Html AccountMenu(const Site& site);

// In place of a form: what the viewer needs for `deed`, such as "exclude a
// run", and a way to sign in.
Html TriageRightNeeded(const Viewer& viewer, const std::string& deed);

// For the top of a page. Nothing unless a form was refused.
Html RefusalBanner(const Site& site);

// For a refusal whose own page cannot be shown: the reason, and what was typed.
std::string RefusalPage(const Site& site);

}  // namespace benchwatch::html

#endif  // CORE_HTML_FORMS_H_
