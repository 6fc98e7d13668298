#include "clients/cli/flags/min_change_flag.h"

#include <string>
#include <utility>

namespace benchwatch::cli {

void AddMinChangeFlag(Flags& flags, analysis::CompareOptions* options) {
  Flags plain;
  plain.AddPercentage("--min-change PERCENT",
                      "Without a server: the smallest change of interest (2%, "
                      "and 0.5% for counts).",
                      &options->min_change);
  Flag flag = plain.list().front();
  flag.store = [options, store = flag.store](const std::string& text) {
    absl::Status status = store(text);
    options->min_count_change = options->min_change;
    return status;
  };
  flags.Add(std::move(flag));
}

}  // namespace benchwatch::cli
