// What `top`, `matrix` and `report --by` share: finding their runs, and
// printing.
#ifndef CLIENTS_CLI_FLAGS_SURVEY_INPUT_H_
#define CLIENTS_CLI_FLAGS_SURVEY_INPUT_H_

#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "api/client/client.h"
#include "benchwatch/v1/policy.pb.h"
#include "clients/cli/command.h"
#include "clients/cli/flags/policy_flag.h"
#include "clients/cli/session.h"
#include "core/flags/flags.h"
#include "core/formats/read.h"
#include "core/report/survey_view.h"
#include "core/survey/choice.h"
#include "core/survey/filter.h"
#include "core/survey/matrix.h"

namespace benchwatch::cli {

class SurveyInput {
 public:
  void AddFlags(Flags& flags);

  // Reads the files, or without any the server. `key` is a matrix's. The runs
  // follow the policy.
  absl::StatusOr<v1::SelectRunsResponse> Choose(const Arguments& paths,
                                                const std::string& key,
                                                Session& session);

  // Chooses runs in that way, and gives their matrix, with its limits.
  absl::StatusOr<v1::Matrix> MakeMatrix(const Arguments& paths,
                                        survey::MatrixOptions options,
                                        Session& session);

  // After Choose: the runs of `revision` in `environment`, from the same place.
  absl::StatusOr<v1::SelectRunsResponse> ChooseEarlier(
      const std::string& revision, const std::string& environment);

  // After Choose: the runs of one more file or folder.
  absl::StatusOr<v1::SelectRunsResponse> ChooseFrom(const std::string& path,
                                                    Console& console);

  const survey::Filter& filter() const { return filter_; }

 private:
  v1::SelectRunsRequest Request() const;
  // These three leave the runs as they were read.
  absl::StatusOr<v1::SelectRunsResponse> ChooseAmongFiles(
      const Arguments& paths, const std::string& key, Console& console);
  absl::StatusOr<v1::SelectRunsResponse> ChooseInFile(const std::string& path,
                                                      Console& console) const;
  absl::StatusOr<v1::SelectRunsResponse> ChooseEachFile(const Arguments& paths,
                                                        Console& console);

  absl::StatusOr<v1::SelectRunsResponse> UnderPolicy(
      absl::StatusOr<v1::SelectRunsResponse> chosen,
      const std::string& key = "") const;

  // As in SelectRunsRequest.
  struct {
    std::string branch;
    std::string commit;
    std::string environment;
    int pull_request = 0;
    bool dirty = false;
  } choice_;
  survey::Filter filter_;
  formats::ReadOptions read_;
  PolicyFlag policy_flag_;
  v1::Policy policy_;
  // One of these is the place.
  std::optional<client::Client> client_;
  model::Runs local_runs_;
};

// Prints `message`, `csv` or `view`, as --output asks. Beside CSV, which has no
// room for them, the view's notes go to standard error.
void PrintSurvey(const google::protobuf::Message& message,
                 const report::SurveyView& view,
                 absl::FunctionRef<std::string()> csv, Session& session);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FLAGS_SURVEY_INPUT_H_
