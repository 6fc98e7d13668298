// The results of several files as one.
#ifndef CORE_FORMATS_RESULTS_JOINER_H_
#define CORE_FORMATS_RESULTS_JOINER_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/run.pb.h"

namespace benchwatch::formats {

// Runs that name no commit become one run for each environment. A profile that
// came in a file of its own is attached to the only run.
class ResultsJoiner {
 public:
  void Add(v1::Results part);
  // Adds runs as they are, also if they are of test reports.
  void AddHistory(v1::Results part);
  absl::StatusOr<v1::Results> Finish() &&;

 private:
  struct UnnamedRun {
    v1::Run* run;
    bool joined = false;
  };

  void Note(const v1::Results& part);
  void AddTests(v1::Run& report);
  absl::Status AttachProfiles();
  void FitProfiles(v1::Run& run);
  void AddRun(std::unique_ptr<v1::Run> run);

  v1::Results all_;
  // Those that came in files of their own.
  std::vector<v1::Profile> profiles_;
  std::vector<std::string> formats_;
  std::unique_ptr<v1::Run> tests_;
  // The runs without a commit: one for each environment.
  std::vector<UnnamedRun> unnamed_;
};

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_RESULTS_JOINER_H_
