#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "api/client/archive.h"
#include "api/client/client.h"
#include "api/client/errors.h"
#include "clients/ci/context.h"
#include "clients/ci/hardware.h"
#include "clients/ci/variables.h"
#include "clients/cli/commands.h"
#include "clients/cli/files/input.h"
#include "clients/cli/keep_until_exit.h"
#include "clients/cli/session.h"
#include "core/model/hardware.h"
#include "core/model/request_id.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/validate.h"
#include "core/report/numbers.h"
#include "core/report/runs.h"
#include "core/submit/run_flags.h"

namespace benchwatch::cli {
namespace {

absl::StatusOr<ExitStatus> ImportArchiveFile(const std::string& path,
                                             Session& session) {
  ASSIGN_OR_RETURN(client::Client server, session.Connect());
  session.console().ShowProgress("Importing");
  ASSIGN_OR_RETURN(const auto stored, client::ImportArchive(server, path));
  session.Answer(stored, [&](report::Page& page) {
    page.AddParagraph(absl::StrCat(
        "Imported ", report::FormatCount(stored.run_count(), "run"), ", ",
        report::FormatCount(stored.incident_count(), "incident"), " and ",
        report::FormatCount(stored.triage_count(), "decision"),
        " into project ", server.options().project, "."));
  });
  return kExitOk;
}

// Those of the first few runs that have any; --output json has all.
void ShowWarnings(const v1::UploadRunsResponse& stored, Console& console) {
  constexpr int kMostRuns = 10;
  int count = 0;
  for (const v1::Receipt& receipt : stored.receipts()) {
    if (!receipt.warnings().empty() && ++count <= kMostRuns) {
      console.WarnOfEach(receipt.warnings());
    }
  }
  if (count > kMostRuns) {
    console.Warn(absl::StrCat(
        "and those of ", report::FormatCount(count - kMostRuns, "more run")));
  }
}

class ImportCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "import",
        .summary = "Store a history of many commits, or an exported project",
        .usages = {"FILE..."},
        .description =
            "The whole history is checked before any of it is sent, no one "
            "is alerted to what it holds, and importing it again adds only "
            "what is new. It takes no commit, hardware or CI job from "
            "where it runs; --repo adds the commits' parents and subjects.",
        .examples = {{"A CSV with a commit column and one column a benchmark",
                      "import history.csv --unit s --environment linux-arm64"},
                     {"A folder with a report for each commit, named after it",
                      "import old-reports/ --repo ."},
                     {"asv's results", "import .asv/results"},
                     {"What `benchwatch export` wrote; the flags do not apply",
                      "import demo.jsonl.gz"}}};
  }

  void AddFlags(Flags& flags) override {
    flags.StartGroup("Sending");
    flags.AddSwitch("--no-wait", "Return before the history has been analysed.",
                    &no_wait_);
    flags.AddSwitch("--dry-run", "Check the history, and store nothing.",
                    &dry_run_);
    flags.AddDuration("--retry-for TIME",
                      "How long to try a server that is down (5s).",
                      &retry_for_);
    flags.AddDuration("--wait-timeout TIME",
                      "How long to wait for the analysis (30m).",
                      &wait_timeout_);
    run_flags_.AddFlags(flags);
    AddInputFlags(flags, &input_);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    if (arguments.size() == 1 && client::IsArchive(arguments.front())) {
      if (dry_run_) {
        return absl::InvalidArgumentError(
            "--dry-run is not for archives\nTo try an archive, import it into "
            "a new project with --project NAME.");
      }
      return ImportArchiveFile(arguments.front(), session);
    }
    ASSIGN_OR_RETURN(client::Client server, session.Connect(retry_for_));
    input_.name = run_flags_.name;
    auto& history = KeepUntilExit<v1::Results>();
    ASSIGN_OR_RETURN(history, ReadHistory(arguments, input_, session.console(),
                                          run_flags_.overrides.repo));
    RETURN_IF_ERROR(At(absl::StrJoin(arguments, ", "),
                       Prepare(*history.mutable_runs(), session.console())));
    if (dry_run_) {
      session.Say({"Dry run: nothing is stored.", report::Tone::kStrong});
      session.Answer(history, [&](report::Page& page) {
        report::RenderResults(history, /*all=*/false, page);
      });
      return kExitOk;
    }
    ASSIGN_OR_RETURN(const v1::UploadRunsResponse stored,
                     server.Upload(history.runs(), [&session](double share) {
                       session.console().ShowProgress("Uploading", share);
                     }));
    ShowWarnings(stored, session.console());
    const auto known =
        std::ranges::count(stored.receipts(), true, &v1::Receipt::duplicate);
    session.Say(absl::StrCat(
        "Imported ", report::FormatCount(stored.receipts_size(), "run"),
        " into project ", server.options().project, ": ",
        report::FormatInteger(stored.receipts_size() - known), " new, ",
        report::FormatInteger(known), " already known."));
    if (!no_wait_)
      RETURN_IF_ERROR(AwaitAnalysis(stored, server, session.console()));
    session.Answer(stored, [&](report::Page& page) {
      page.AddLine({absl::StrCat("See what changed with: benchwatch findings",
                                 session.ServerFlags()),
                    report::Tone::kFaint});
    });
    return kExitOk;
  }

 private:
  absl::Status Prepare(model::Runs& runs, Console& console) const {
    const ci::Overrides& flags = run_flags_.overrides;
    console.ShowProgress("Checking the history");
    std::vector<std::string> warnings;
    const ci::Variables variables = ci::SelectVariables(
        ci::ProcessVariables(), flags.record_env, &warnings);
    console.WarnOfEach(warnings);
    const std::string environment = ci::DefaultEnvironment();
    for (v1::Run& run : runs) {
      run.set_imported(true);
      if (run.environment().empty()) {
        run.set_environment(model::EnvironmentOf(run.hardware()));
      }
      if (run.environment().empty()) run.set_environment(environment);
      if (run.branch().empty() && !flags.branch.empty()) {
        run.set_branch(flags.branch);
        run.clear_request_id();
      }
      run.mutable_variables()->insert(variables.begin(), variables.end());
      absl::Status status = run_flags_.Apply(&run);
      if (status.ok()) status = model::ValidateRun(run);
      RETURN_IF_ERROR(At("commit " + model::Quote(run.commit()), status));
    }
    model::AssignRequestIds(&runs);
    return absl::OkStatus();
  }

  absl::Status AwaitAnalysis(const v1::UploadRunsResponse& stored,
                             client::Client& server, Console& console) const {
    console.ShowProgress("Waiting for the analysis");
    absl::Status status = server.WaitForAnalysis(stored, wait_timeout_);
    if (status.ok()) return status;
    return client::WithAdvice(
        status,
        "The history is stored, and the server will analyse it by itself.");
  }

  formats::ReadOptions input_;
  submit::RunFlags run_flags_;
  bool no_wait_ = false;
  bool dry_run_ = false;
  absl::Duration retry_for_ = client::Options().retry_for;
  absl::Duration wait_timeout_ = absl::Minutes(30);
};

}  // namespace

std::unique_ptr<Command> MakeImportCommand() {
  return std::make_unique<ImportCommand>();
}

}  // namespace benchwatch::cli
