// Acts on the forms that pages post.
#ifndef SERVICES_PAGES_FORMS_H_
#define SERVICES_PAGES_FORMS_H_

#include <string>

#include "absl/status/statusor.h"
#include "core/html/viewer.h"
#include "services/runtime/http.h"
#include "services/runtime/runtime.h"

namespace benchwatch::pages {

// Without the spaces around each value.
html::PostedForm ReadPostedForm(const web::Fields& fields);

// Does what the form asks, with the rights of the sender's token. The answer
// redirects to the form's page, so that a reload does not post it again.
absl::StatusOr<runtime::HttpResponse> SubmitForm(
    runtime::Runtime& runtime, const runtime::HttpRequest& request,
    const html::PostedForm& form);

// One of its errors as a sentence for the page.
std::string DescribeFormError(const absl::Status& status);

}  // namespace benchwatch::pages

#endif  // SERVICES_PAGES_FORMS_H_
