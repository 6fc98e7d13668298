// Taking a million messages apart would only delay the program's exit.
#ifndef CLIENTS_CLI_KEEP_UNTIL_EXIT_H_
#define CLIENTS_CLI_KEEP_UNTIL_EXIT_H_

#include <list>
#include <utility>

namespace benchwatch::cli {

// Makes a T that is never destroyed, and that leak checkers still find in use.
// Not thread-safe.
template <typename T, typename... Inputs>
T& KeepUntilExit(Inputs&&... inputs) {
  static auto* const kept = new std::list<T>();
  return kept->emplace_back(std::forward<Inputs>(inputs)...);
}

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_KEEP_UNTIL_EXIT_H_
