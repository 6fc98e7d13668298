// The results of several files as one.
#ifndef CLIENTS_CLI_FILES_RESULTS_JOINER_H_
#define CLIENTS_CLI_FILES_RESULTS_JOINER_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/run.pb.h"

namespace benchwatch::cli {

// Runs that name no commit become one run for each environment.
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
  void AddRun(std::unique_ptr<v1::Run> run);

  v1::Results all_;
  std::vector<std::string> formats_;
  std::unique_ptr<v1::Run> tests_;
  // The runs without a commit: one for each environment.
  std::vector<UnnamedRun> unnamed_;
};

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FILES_RESULTS_JOINER_H_
