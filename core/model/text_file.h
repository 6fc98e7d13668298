// Reading a small file whole: settings, a secret, a certificate.
#ifndef CORE_MODEL_TEXT_FILE_H_
#define CORE_MODEL_TEXT_FILE_H_

#include <cstddef>
#include <string>

#include "absl/status/statusor.h"

namespace benchwatch::model {

// InvalidArgument, with the path and the cause, if the file cannot be read, has
// a NUL byte or is larger than `max_mebibytes`. No error quotes its content.
absl::StatusOr<std::string> ReadTextFile(const std::string& path,
                                         size_t max_mebibytes = 16);

}  // namespace benchwatch::model

#endif  // CORE_MODEL_TEXT_FILE_H_
