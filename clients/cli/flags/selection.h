// Picking series and findings by the names that people type.
#ifndef CLIENTS_CLI_FLAGS_SELECTION_H_
#define CLIENTS_CLI_FLAGS_SELECTION_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "benchwatch/v1/finding.pb.h"
#include "benchwatch/v1/series.pb.h"
#include "core/flags/flags.h"
#include "core/model/name_matcher.h"
#include "core/report/findings.h"

namespace benchwatch::cli {

// The flags that `detect` and `findings` share.
struct FindingSelection {
  void AddFlags(Flags& flags);

  // Keeps the chosen changes, and the incidents that have one of them.
  void Apply(v1::Detection& detection) const;

  // NotFound unless one of `series` is chosen: no findings for a mistyped name
  // would read as good news.
  absl::Status RequireSeries(
      const google::protobuf::RepeatedPtrField<v1::Series>& series) const;

  // How to print the choice. `scope` says what was examined.
  report::FindingsStyle Style(const std::string& scope) const;

  std::string branch;
  std::string benchmark;
  std::string environment;
  std::string commit;
  // 0 for no limit.
  int limit = 0;
  bool all = false;
};

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FLAGS_SELECTION_H_
