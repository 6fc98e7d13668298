// Text that protobuf and PostgreSQL both accept: UTF-8 without NUL.
#ifndef CORE_MODEL_TEXT_H_
#define CORE_MODEL_TEXT_H_

#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"

namespace benchwatch::model {

bool IsStorableText(absl::string_view text);

// `text` with U+FFFD for each NUL and each byte that is not UTF-8, cut between
// characters to at most `max_bytes`.
std::string ToStorableText(absl::string_view text,
                           size_t max_bytes = std::string::npos);

// Removes the first character of `text`, which is UTF-8, and returns its bytes.
absl::string_view TakeCharacter(absl::string_view& text);

// The code point of one character.
uint32_t CodeOf(absl::string_view bytes);

// The start of `text` in quotes, with control characters escaped, for messages.
std::string Quote(absl::string_view text);

}  // namespace benchwatch::model

#endif  // CORE_MODEL_TEXT_H_
