#include "core/analysis/compare/compare.h"

#include <string>
#include <utility>

#include "api/client/client.h"
#include "clients/cli/commands.h"
#include "clients/cli/files/input.h"
#include "clients/cli/flags/head_flags.h"
#include "clients/cli/flags/min_change_flag.h"
#include "clients/cli/flags/policy_flag.h"
#include "clients/cli/keep_until_exit.h"
#include "clients/cli/session.h"
#include "clients/cli/submit/gate.h"
#include "core/model/status_macros.h"
#include "core/policy/warnings.h"
#include "core/query/compare_files.h"

namespace benchwatch::cli {
namespace {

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
    head_.AddFlags(flags);
    flags.AddText("--environment NAME", "Only this environment.",
                  &environment_);
    gate_.AddFlags(flags);
    AddMinChangeFlag(flags, &options_);
    policy_.AddTo(flags);
    AddInputFlags(flags, &input_);
    AddNameFlag(flags, &input_);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    const auto& comparison = KeepUntilExit<absl::StatusOr<v1::Comparison>>(
        arguments.empty() ? AskServer(session)
                          : CompareFiles(arguments, session.console()));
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

  absl::StatusOr<v1::Comparison> CompareFiles(const Arguments& files,
                                              Console& console) const {
    if (files.size() != 2 || head_.CountHeads() > 0 || !head_.base.empty())
      return Misuse();
    ASSIGN_OR_RETURN(model::Runs base,
                     ReadRunsOf(files[0], environment_, input_, console));
    ASSIGN_OR_RETURN(model::Runs head,
                     ReadRunsOf(files[1], environment_, input_, console));
    analysis::CompareOptions options = options_;
    ASSIGN_OR_RETURN(options.policy, policy_.Read());
    console.WarnOfEach(policy::FindUnusedRules(options.policy, {&base, &head}));
    return query::CompareFiles(std::move(base), std::move(head), options);
  }

  absl::StatusOr<v1::Comparison> AskServer(Session& session) const {
    if (head_.CountHeads() != 1) return Misuse();
    if (options_.min_change != analysis::CompareOptions().min_change) {
      return absl::InvalidArgumentError(
          "--min-change is for files; a server uses the thresholds of its "
          "policy\nSet the threshold in benchwatch.toml, and store it with "
          "`benchwatch apply`.");
    }
    RETURN_IF_ERROR(policy_.RefuseWithServer());
    ASSIGN_OR_RETURN(client::Client server, session.Connect());
    session.console().ShowProgress("Comparing");
    return head_.Compare(environment_, [&server](const auto& request) {
      return server.Compare(request);
    });
  }

  formats::ReadOptions input_;
  analysis::CompareOptions options_;
  PolicyFlag policy_;
  Gate gate_;
  HeadFlags head_;
  std::string environment_;
};

}  // namespace

std::unique_ptr<Command> MakeCompareCommand() {
  return std::make_unique<CompareCommand>();
}

}  // namespace benchwatch::cli
