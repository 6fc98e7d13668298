// Early returns for absl::Status and absl::StatusOr.
#ifndef CORE_MODEL_STATUS_MACROS_H_
#define CORE_MODEL_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

#define BENCHWATCH_JOIN_INNER(a, b) a##b
#define BENCHWATCH_JOIN(a, b) BENCHWATCH_JOIN_INNER(a, b)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations.
#define BENCHWATCH_RETURN_IF_ERROR(status, ...)              \
  do {                                                       \
    if (absl::Status status = (__VA_ARGS__); !status.ok()) { \
      return status;                                         \
    }                                                        \
  } while (false)

#define BENCHWATCH_ASSIGN_OR_RETURN(result, target, ...) \
  auto result = (__VA_ARGS__);                           \
  if (!result.ok()) return std::move(result).status();   \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define RETURN_IF_ERROR(...) \
  BENCHWATCH_RETURN_IF_ERROR(BENCHWATCH_JOIN(status_, __COUNTER__), __VA_ARGS__)

#define ASSIGN_OR_RETURN(target, ...)                                        \
  BENCHWATCH_ASSIGN_OR_RETURN(BENCHWATCH_JOIN(result_, __COUNTER__), target, \
                              __VA_ARGS__)

namespace benchwatch {

// `status` with "place: " before its message. OK stays OK.
inline absl::Status At(absl::string_view place, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(place, ": ", status.message())};
}

}  // namespace benchwatch

#endif  // CORE_MODEL_STATUS_MACROS_H_
