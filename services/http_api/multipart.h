// Bodies of the type multipart/form-data (RFC 7578), as `curl -F` sends them.
#ifndef SERVICES_HTTP_API_MULTIPART_H_
#define SERVICES_HTTP_API_MULTIPART_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace benchwatch::http_api {

struct FormFile {
  // Its file name, or else its field's.
  std::string name;
  absl::string_view content;
};

// Empty for any other type of content.
std::string BoundaryOf(absl::string_view content_type);

// The files point into `body`.
absl::StatusOr<std::vector<FormFile>> SplitForm(absl::string_view body,
                                                absl::string_view boundary);

}  // namespace benchwatch::http_api

#endif  // SERVICES_HTTP_API_MULTIPART_H_
