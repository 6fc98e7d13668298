// Telling this machine from the network.
#ifndef CORE_MODEL_HOSTS_H_
#define CORE_MODEL_HOSTS_H_

#include "absl/strings/match.h"
#include "absl/strings/string_view.h"

namespace benchwatch::model {

// An IPv6 address keeps its brackets. A name that only starts like a loopback
// address is none.
inline bool IsLoopbackHost(absl::string_view host) {
  return host == "localhost" || host == "[::1]" ||
         (absl::StartsWith(host, "127.") &&
          host.find_first_not_of("0123456789.") == absl::string_view::npos);
}

}  // namespace benchwatch::model

#endif  // CORE_MODEL_HOSTS_H_
