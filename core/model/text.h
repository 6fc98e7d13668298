// Text that protobuf and PostgreSQL both accept: UTF-8 without NUL.
#ifndef CORE_MODEL_TEXT_H_
#define CORE_MODEL_TEXT_H_

#include <cstddef>
#include <string>

#include "absl/strings/string_view.h"

namespace benchwatch::model {

bool IsStorableText(absl::string_view text);

// `text` with U+FFFD for each NUL and each byte that is not UTF-8, cut between
// characters to at most `max_bytes`.
std::string ToStorableText(absl::string_view text,
                           size_t max_bytes = std::string::npos);

// The start of `text` in quotes, with control characters escaped, for messages.
std::string Quote(absl::string_view text);

}  // namespace benchwatch::model

#endif  // CORE_MODEL_TEXT_H_
