// The flags with which `compare` and `report` name a head on a server.
#ifndef CLIENTS_CLI_FLAGS_HEAD_FLAGS_H_
#define CLIENTS_CLI_FLAGS_HEAD_FLAGS_H_

#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "benchwatch/v1/statistics.pb.h"
#include "core/flags/flags.h"

namespace benchwatch::cli {

struct HeadFlags {
  using Ask = absl::FunctionRef<absl::StatusOr<v1::Comparison>(
      const v1::CompareRequest&)>;

  // --pr, --head, --run and --base.
  void AddFlags(Flags& flags);

  // --pr with --head is one.
  int CountHeads() const;

  // The comparison of the one head, in `environment` unless that is empty.
  // Names that the server does not know are looked up in the checkout here.
  absl::StatusOr<v1::Comparison> Compare(const std::string& environment,
                                         Ask ask) const;

  int pull_request = 0;
  int64_t run_id = 0;
  std::string head;
  std::string base;
};

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FLAGS_HEAD_FLAGS_H_
