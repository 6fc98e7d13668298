// Undoes how a file was saved: gzip, and UTF-16 with its byte-order mark.
// All else is taken to be UTF-8, and no encoding is guessed.
#ifndef CORE_FORMATS_SYNTAX_DECODER_H_
#define CORE_FORMATS_SYNTAX_DECODER_H_

#include <istream>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace benchwatch::formats {

using ChunkConsumer = absl::FunctionRef<absl::Status(absl::string_view)>;

// An error if reading from `input` has failed.
absl::Status CheckReadable(const std::istream& input);

// Passes the text of `input` to `consume` in small chunks, which may end inside
// a character. Stops at the first error, its own or the consumer's.
absl::Status Decode(std::istream& input, ChunkConsumer consume);

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_SYNTAX_DECODER_H_
