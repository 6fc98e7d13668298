#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "clients/ci/git.h"
#include "clients/cli/commands.h"
#include "clients/cli/gate.h"
#include "clients/cli/input.h"
#include "clients/cli/policy_flag.h"
#include "clients/cli/session.h"
#include "clients/client/client.h"
#include "core/analysis/compare.h"
#include "core/model/keep_if.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"

namespace benchwatch::cli {
namespace {

// A server knows only the names that runs have told it: not HEAD~3, nor a tag
// that is newer than they are. `refusal` stands if git here knows no better.
absl::StatusOr<v1::Comparison> CompareByHashes(const v1::CompareRequest& named,
                                               const absl::Status& refusal,
                                               client::Client& server) {
  const ci::Git git(".", ci::ProcessVariables());
  const auto hash = [&git](const std::string& name) {
    return name.empty() ? name : git.Resolve(name).value_or(name);
  };
  v1::CompareRequest request = named;
  request.set_base_revision(hash(named.base_revision()));
  if (named.has_head_revision()) {
    request.set_head_revision(hash(named.head_revision()));
  }
  if (request.base_revision() == named.base_revision() &&
      request.head_revision() == named.head_revision()) {
    return refusal;
  }
  ASSIGN_OR_RETURN(v1::Comparison comparison, server.Compare(request));
  for (v1::Row& row : *comparison.mutable_rows()) {
    for (v1::Regain& regain : *row.mutable_regains()) {
      if (regain.incident_id() == 0) regain.set_since(named.base_revision());
    }
  }
  return comparison;
}

class CompareCommand : public Command {
 public:
  Manual Describe() const override {
    return {.name = "compare",
            .summary = "Say whether a head is slower than its base",
            .usages = {"BASE HEAD", "--pr NUMBER [--base REV]",
                       "--head REV [--base REV]", "--run ID [--base REV]"},
            .description =
                "With two files or folders it needs no server, and BASE may "
                "hold a whole history. It exits 1 on a regression. In the "
                "table, ~ is no change beyond noise, and \"detects\" is the "
                "smallest change that would have been called a regression.",
            .examples = {{"Two result files", "compare old.json new.json"},
                         {"A new result against the saved ones",
                          "compare saved-runs/ new.json"},
                         {"A pull request on the server", "compare --pr 42"},
                         {"How much of the loss since a release it wins back",
                          "compare --pr 42 --base v1.10.3"},
                         {"A branch's tip against a commit",
                          "compare --base 3fa9c1d --head main"}}};
  }

  void AddFlags(Flags& flags) override {
    flags.StartGroup("On a server");
    flags.AddNumber("--pr NUMBER", "Judge this pull request's newest head.", 1,
                    &pull_request_);
    flags.AddText(
        "--head REV",
        "Judge this commit, or this branch's tip; with --pr, this head of it.",
        &head_);
    flags.AddId("--run ID", "Judge this run, with its reruns.", &run_id_);
    flags.AddText(
        "--base REV",
        "Instead of the pull request's base or the parent. With --pr, also say "
        "how much of the loss since then it wins back.",
        &base_);
    flags.AddText("--environment NAME", "Only this environment.",
                  &environment_);
    gate_.AddFlags(flags);
    flags.AddPercentage("--min-change PERCENT",
                        "For files: the smallest change of interest (2%).",
                        &options_.min_change);
    policy_.AddTo(flags);
    AddInputFlags(flags, &input_);
    AddNameFlag(flags, &input_);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    const absl::StatusOr<v1::Comparison> comparison =
        arguments.empty() ? AskServer(session)
                          : CompareFiles(arguments, session.console());
    if (!comparison.ok()) return gate_.Fail(comparison.status(), session);
    return gate_.Report(*comparison, session);
  }

 private:
  static absl::Status Misuse() {
    return absl::InvalidArgumentError(
        "name either two files, BASE and HEAD, or one of --pr, --head and "
        "--run\n"
        "See `benchwatch compare --help`.");
  }

  int CountHeads() const {
    return (pull_request_ > 0 || !head_.empty()) + (run_id_ > 0);
  }

  absl::StatusOr<v1::Comparison> CompareFiles(const Arguments& files,
                                              Console& console) const {
    if (files.size() != 2 || CountHeads() > 0 || !base_.empty())
      return Misuse();
    ASSIGN_OR_RETURN(const model::Runs base, ReadSide(files[0], console));
    ASSIGN_OR_RETURN(const model::Runs head, ReadSide(files[1], console));
    analysis::CompareOptions options = options_;
    ASSIGN_OR_RETURN(options.policy, policy_.Read());
    return analysis::CompareRuns(base, head, options);
  }

  absl::StatusOr<model::Runs> ReadSide(const std::string& path,
                                       Console& console) const {
    ASSIGN_OR_RETURN(v1::Results results, ReadInputs({path}, input_, console));
    model::Runs& runs = *results.mutable_runs();
    model::KeepIf(runs, [this](const v1::Run& run) {
      return environment_.empty() || run.environment().empty() ||
             run.environment() == environment_;
    });
    if (!runs.empty()) return std::move(runs);
    return absl::InvalidArgumentError(absl::StrCat(
        path, ": no run is of the environment ", model::Quote(environment_)));
  }

  absl::StatusOr<v1::Comparison> AskServer(Session& session) const {
    if (CountHeads() != 1) return Misuse();
    if (options_.min_change != analysis::CompareOptions().min_change) {
      return absl::InvalidArgumentError(
          "--min-change is for files; a server uses the thresholds of its "
          "policy");
    }
    RETURN_IF_ERROR(policy_.RefuseWithServer());
    v1::CompareRequest request;
    if (pull_request_ > 0) request.set_pull_request(pull_request_);
    if (run_id_ > 0) request.set_run_id(run_id_);
    if (pull_request_ > 0) {
      request.set_pull_request_head(head_);
    } else if (!head_.empty()) {
      request.set_head_revision(head_);
    }
    request.set_base_revision(base_);
    request.set_environment(environment_);
    ASSIGN_OR_RETURN(client::Client server, session.Connect());
    session.console().ShowProgress("Comparing");
    const absl::StatusOr<v1::Comparison> comparison = server.Compare(request);
    return absl::IsNotFound(comparison.status())
               ? CompareByHashes(request, comparison.status(), server)
               : comparison;
  }

  formats::ReadOptions input_;
  analysis::CompareOptions options_;
  PolicyFlag policy_;
  Gate gate_;
  int pull_request_ = 0;
  int64_t run_id_ = 0;
  std::string head_;
  std::string base_;
  std::string environment_;
};

}  // namespace

std::unique_ptr<Command> MakeCompareCommand() {
  return std::make_unique<CompareCommand>();
}

}  // namespace benchwatch::cli
