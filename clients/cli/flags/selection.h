// Picking series and findings by the names that people type.
#ifndef CLIENTS_CLI_FLAGS_SELECTION_H_
#define CLIENTS_CLI_FLAGS_SELECTION_H_

#include <algorithm>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "benchwatch/v1/finding.pb.h"
#include "benchwatch/v1/series.pb.h"
#include "clients/cli/flags/flags.h"
#include "core/model/series.h"
#include "core/report/findings.h"

namespace benchwatch::cli {

// What a typed name means among some series: those whose benchmark, or whose
// whole name as reports print it, is that; if there are none, those whose whole
// name contains it in any case.
class NameMatcher {
 public:
  template <typename Range>
  NameMatcher(const std::string& name, const Range& all) : name_(name) {
    exact_ = std::ranges::any_of(
        all, [this](const auto& named) { return this->IsExactly(named); });
  }

  template <typename Named>
  bool operator()(const Named& named) const {
    if (name_.empty()) return true;
    return exact_ ? IsExactly(named)
                  : absl::StrContains(
                        absl::AsciiStrToLower(model::BenchmarkName(named)),
                        absl::AsciiStrToLower(name_));
  }

 private:
  template <typename Named>
  bool IsExactly(const Named& named) const {
    return named.benchmark() == name_ || model::BenchmarkName(named) == name_;
  }

  std::string name_;
  bool exact_ = false;
};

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
