// What Unicode says of text: normal forms and widths, from utf8proc.
#ifndef CORE_MODEL_UNICODE_H_
#define CORE_MODEL_UNICODE_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"

namespace benchwatch::model {

// "é" can be one code point, or "e" and an accent. Normal form C (NFC) is the
// first spelling. Text that is not UTF-8 is returned as it is.
std::string ToNfc(std::string text);

// Quick for ASCII and Latin text.
bool IsNfc(absl::string_view text);

// `text` in lower case, for comparing it whatever its case.
std::string FoldCase(absl::string_view text);

// The columns that a terminal gives the code point: 0, 1 or 2.
int ColumnsOfCode(uint32_t code);

// One code point as UTF-8.
std::string EncodeCharacter(uint32_t code);

}  // namespace benchwatch::model

#endif  // CORE_MODEL_UNICODE_H_
