// What a server accepts. The client checks the same before it sends anything.
#ifndef CORE_MODEL_VALIDATE_H_
#define CORE_MODEL_VALIDATE_H_

#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "benchwatch/v1/run.pb.h"

namespace benchwatch::model {

inline constexpr int kMaxMeasurements = 250'000;
inline constexpr int64_t kMaxSamples = 20'000'000;
// Of one measurement, which must fit into one part of an upload or import.
inline constexpr int kMaxTrials = 250'000;
inline constexpr int kMaxAncestry = 10'000;
inline constexpr int kMaxMapEntries = 200;
// For suites, benchmarks, and the values of parameters, labels and links.
inline constexpr size_t kMaxTextBytes = 4096;
// For all other names: revisions, branches, environments, jobs, keys, units.
inline constexpr size_t kMaxNameBytes = 255;
inline constexpr size_t kMaxOutputBytes = 16'384;
// A run's profiles, and their bytes together.
inline constexpr int kMaxProfiles = 2000;
inline constexpr size_t kMaxProfileBytes = size_t{8} << 20;
// Of one profile's call tree.
inline constexpr int kMaxProfileNodes = 10'000;
inline constexpr int kMaxProfileDepth = 128;
// The largest gRPC message: one measurement with kMaxSamples fits.
inline constexpr int kMaxMessageBytes = 192 << 20;

// All failures are InvalidArgument, and name the field and the cause.
absl::Status ValidateProjectName(absl::string_view name);

absl::Status ValidateCommit(const v1::Commit& commit);

absl::Status ValidateProfile(const v1::Profile& profile);

// What kMaxProfileBytes limits.
size_t ProfileBytes(const v1::Run& run);

// Checks the measurements and profiles, which is all that offline commands
// need.
absl::Status ValidateMeasurements(const v1::Run& run);

// The same for measurements that come one by one.
class MeasurementValidator {
 public:
  absl::Status Check(const v1::Measurement& measurement);
  // Checks their number, and that of their samples.
  absl::Status Finish() const;

 private:
  int count_ = 0;
  int64_t samples_ = 0;
};

// Part of ValidateRun that normalising can break, as it joins trials.
absl::Status ValidateTrialCount(const v1::Measurement& measurement);

// Part of ValidateRun: the number and the size of the proposed renames.
absl::Status ValidateRenames(const v1::Run& run);

// All but the measurements. A stored run needs a commit and an environment.
absl::Status ValidateRunHeader(const v1::Run& run);

// Checks everything.
absl::Status ValidateRun(const v1::Run& run);

}  // namespace benchwatch::model

#endif  // CORE_MODEL_VALIDATE_H_
