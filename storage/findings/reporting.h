// What Prometheus and Grafana are told of all projects.
#ifndef STORAGE_FINDINGS_REPORTING_H_
#define STORAGE_FINDINGS_REPORTING_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "storage/database/database.h"

namespace benchwatch::storage {

// Makes the views' links start with `url`, unless that is empty.
absl::Status SavePublicUrl(Database& database, const std::string& url);

// Numbers under names that users choose, of which only so many are read.
// Projects take turns, so that one with many names crowds out no other.
struct Gauges {
  static constexpr int kMostInProject = 100;
  static constexpr int kMost = 2000;

  struct Reading {
    std::vector<std::string> names;
    double value = 0;
  };
  std::vector<Reading> kept;
  int64_t omitted = 0;
};

// By project, branch, triage, and whether they came from an import.
absl::StatusOr<Gauges> CountOpenIncidents(Transaction& transaction);

// Unix times by project and environment, for those that reported in the last
// 30 days. The environments with most runs in that time are kept.
absl::StatusOr<Gauges> FindLastRunTimes(Transaction& transaction);

}  // namespace benchwatch::storage

#endif  // STORAGE_FINDINGS_REPORTING_H_
