// The structured log: one JSON object a line, on standard error.
#ifndef SERVICES_RUNTIME_LOG_H_
#define SERVICES_RUNTIME_LOG_H_

#include <cstdint>
#include <initializer_list>
#include <utility>
#include <variant>

#include "absl/strings/string_view.h"

namespace benchwatch::runtime {

enum class Severity { kInfo, kWarning, kError };

using LogField =
    std::pair<const char*, std::variant<absl::string_view, int64_t>>;

// Thread-safe. Keep `message` constant, and put what varies in `fields`.
void Log(Severity severity, absl::string_view message,
         std::initializer_list<LogField> fields = {});

// Sends gRPC's and protobuf's own messages the same way.
void CaptureLibraryLogs();

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_LOG_H_
