#include "services/runtime/log.h"

#include <cstdio>
#include <nlohmann/json.hpp>
#include <string>

#include "absl/time/clock.h"
#include "core/secrets/secrets.h"
#include "google/protobuf/stubs/logging.h"
#include "grpc/support/log.h"

namespace benchwatch::runtime {

void Log(Severity severity, absl::string_view message,
         std::initializer_list<LogField> fields) {
  constexpr const char* kLevels[] = {"info", "warning", "error"};
  nlohmann::ordered_json entry = {
      {"time", absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::Now(),
                                absl::UTCTimeZone())},
      {"level", kLevels[static_cast<int>(severity)]},
      {"message", std::string(message)}};
  for (const auto& [name, value] : fields) {
    if (const auto* text = std::get_if<absl::string_view>(&value)) {
      // A URL with a password may have been given for any setting.
      entry[name] = secrets::Masker().MaskName(*text);
    } else {
      entry[name] = std::get<int64_t>(value);
    }
  }
  const std::string line =
      entry.dump(-1, ' ', /*ensure_ascii=*/true,
                 nlohmann::json::error_handler_t::replace) +
      "\n";
  std::fputs(line.c_str(), stderr);
}

void CaptureLibraryLogs() {
  gpr_set_log_function([](gpr_log_func_args* entry) {
    Log(Severity::kWarning, "grpc", {{"detail", entry->message}});
  });
  google::protobuf::SetLogHandler([](google::protobuf::LogLevel, const char*,
                                     int, const std::string& text) {
    Log(Severity::kWarning, "protobuf", {{"detail", text}});
  });
}

}  // namespace benchwatch::runtime
