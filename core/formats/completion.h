// The last step of reading, which is the same for every format.
#ifndef CORE_FORMATS_COMPLETION_H_
#define CORE_FORMATS_COMPLETION_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "benchwatch/v1/run.pb.h"
#include "core/formats/read.h"
#include "core/model/packed_runs.h"

namespace benchwatch::formats {

// Normalises and checks consecutive runs of one input, and keeps the outcome.
class Completion {
 public:
  // False if `run` is to be left out, as nothing ran in it.
  bool Complete(const ReadOptions& options, v1::Run& run);
  // Adds the outcome of the runs that follow.
  void Append(Completion later);
  // Adds the warnings to `results`. An error unless there are runs to keep,
  // and all of them are valid.
  absl::Status Report(v1::Results& results) const;

 private:
  int count_ = 0;
  bool kept_any_ = false;
  std::vector<std::string> warnings_;
  // The first invalid run's fault, and its number from 1.
  absl::Status fault_;
  int faulty_run_ = 0;
};

// Runs that were completed and packed as soon as they were read.
struct PackedPart {
  Completion completion;
  model::PackedRuns runs;
};

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_COMPLETION_H_
