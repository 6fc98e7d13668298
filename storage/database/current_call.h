// The call that a thread serves: whose share its work counts against, and
// whether anyone still waits for it. Its deadline is in deadline.h.
#ifndef STORAGE_DATABASE_CURRENT_CALL_H_
#define STORAGE_DATABASE_CURRENT_CALL_H_

#include <functional>
#include <string>

namespace benchwatch::storage {

struct CallInfo {
  // Empty for the server's own work, such as looking up tokens.
  std::string project;
  std::function<bool()> is_cancelled = [] { return false; };
};

// This thread's own. It holds until it is assigned again.
inline CallInfo& CurrentCall() {
  thread_local CallInfo call;
  return call;
}

}  // namespace benchwatch::storage

#endif  // STORAGE_DATABASE_CURRENT_CALL_H_
