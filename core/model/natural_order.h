// The order of names in lists: each number counts by its size.
#ifndef CORE_MODEL_NATURAL_ORDER_H_
#define CORE_MODEL_NATURAL_ORDER_H_

#include "absl/strings/string_view.h"

namespace benchwatch::model {

// Negative if `a` comes first, and 0 only for equal texts. 2 comes before 16,
// 512K before 1M, 0.25 before 0.5, and the version 3.9 before 3.10.
int CompareNaturally(absl::string_view a, absl::string_view b);

inline bool NaturallyBefore(absl::string_view a, absl::string_view b) {
  return CompareNaturally(a, b) < 0;
}

}  // namespace benchwatch::model

#endif  // CORE_MODEL_NATURAL_ORDER_H_
