#include "core/analysis/compare/compare.h"

#include <string>
#include <utility>

#include "api/client/client.h"
#include "clients/ci/context.h"
#include "clients/cli/commands.h"
#include "clients/cli/files/input.h"
#include "clients/cli/flags/head_flags.h"
#include "clients/cli/flags/min_change_flag.h"
#include "clients/cli/flags/policy_flag.h"
#include "clients/cli/forge_links.h"
#include "clients/cli/keep_until_exit.h"
#include "clients/cli/session.h"
#include "clients/cli/submit/gate.h"
#include "core/model/status_macros.h"
#include "core/policy/warnings.h"
#include "core/query/compare.h"
#include "core/query/compare_files.h"
#include "core/submit/stamp.h"

namespace benchwatch::cli {
namespace {

class CompareCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "compare",
        .summary = "Say whether a head is slower than its base",
        .usages = {"BASE HEAD", "FILE --project NAME [--base REV]",
                   "--pr NUMBER [--base REV]", "--head REV [--base REV]",
                   "--run ID [--base REV]"},
        .description =
            "With two files or folders it needs no server, and BASE may "
            "hold a whole history. One file is judged against a project's "
            "history, and not stored. Two revisions are judged by their "
            "levels. It exits 1 on a regression. In the "
            "table, ~ is no change beyond noise, and \"detects\" is the "
            "smallest change that would have been called a regression.",
        .examples = {{"Two result files", "compare old.json new.json"},
                     {"A new result against the saved ones",
                      "compare saved-runs/ new.json"},
                     {"A pull request on the server", "compare --pr 42"},
                     {"How much of the loss since a release it wins back",
                      "compare --pr 42 --base v1.10.3"},
                     {"Your own results against a project's history",
                      "compare new.json --project engine"},
                     {"Two releases, for the release notes",
                      "compare --base v1.9 --head v1.10 --output markdown"}},
        .other_outputs = {Output::kMarkdown, Output::kCsv}};
  }

  void AddFlags(Flags& flags) override {
    head_.AddFlags(flags);
    flags.AddText("--environment NAME", "Only this environment.",
                  &environment_);
    flags.AddText("--suite NAME", "Only this suite.", &suite_);
    flags.AddText("--job NAME",
                  "For one file: the CI job that it is to be compared with, if "
                  "several report its benchmarks.",
                  &job_);
    gate_.AddFlags(flags);
    AddMinChangeFlag(flags, &options_);
    policy_.AddTo(flags);
    AddInputFlags(flags, &input_);
    AddNameFlag(flags, &input_);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    const auto& comparison = KeepUntilExit<absl::StatusOr<v1::Comparison>>(
        arguments.size() < 2 ? AskServer(arguments, session)
                             : CompareFiles(arguments, session.console()));
    if (!comparison.ok()) return gate_.Fail(comparison.status(), session);
    return gate_.Report(*comparison, session, links_);
  }

 private:
  static absl::Status Misuse() {
    return absl::InvalidArgumentError(
        "name either two files, BASE and HEAD, one file and a --project, or "
        "one of --pr, --head and --run\n"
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
    ASSIGN_OR_RETURN(
        v1::Comparison comparison,
        query::CompareFiles(std::move(base), std::move(head), options));
    RETURN_IF_ERROR(query::KeepSuite(suite_, comparison));
    return comparison;
  }

  absl::StatusOr<v1::Comparison> AskServer(const Arguments& file,
                                           Session& session) {
    if (head_.CountHeads() + file.size() != 1 ||
        (!file.empty() && !session.NamesServer())) {
      return Misuse();
    }
    if (options_.min_change != analysis::CompareOptions().min_change) {
      return absl::InvalidArgumentError(
          "--min-change is for files; a server uses the thresholds of its "
          "policy\nSet the threshold in benchwatch.toml, and store it with "
          "`benchwatch apply`.");
    }
    RETURN_IF_ERROR(policy_.RefuseWithServer());
    ASSIGN_OR_RETURN(client::Client server, session.Connect());
    v1::CompareRunsRequest own;
    if (!file.empty()) {
      ASSIGN_OR_RETURN(*own.mutable_runs(),
                       ReadOwnRuns(file[0], session.console()));
    }
    if (session.output() == Output::kMarkdown) links_ = FetchForgeLinks(server);
    session.console().ShowProgress("Comparing");
    const auto ask =
        [&](v1::CompareRequest request) -> absl::StatusOr<v1::Comparison> {
      request.set_suite(suite_);
      if (file.empty()) return server.Compare(std::move(request));
      own.set_suite(suite_);
      own.set_base_revision(request.base_revision());
      ASSIGN_OR_RETURN(auto judged, server.Call<v1::CompareRunsResponse>(own));
      return std::move(*judged.mutable_comparison());
    };
    return head_.Compare(environment_, ask);
  }

  // With the commit and the machine that `submit` would give them.
  absl::StatusOr<model::Runs> ReadOwnRuns(const std::string& file,
                                          Console& console) const {
    formats::ReadOptions options = input_;
    options.reads_hardware = true;
    ASSIGN_OR_RETURN(v1::Results results, ReadInputs({file}, options, console));
    RETURN_IF_ERROR(submit::RefuseHistory(results.runs()));
    submit::RunFlags flags;
    flags.overrides.environment = environment_;
    flags.overrides.job = job_;
    const auto find_context =
        [](const ci::Overrides& overrides) -> absl::StatusOr<v1::Run> {
      ASSIGN_OR_RETURN(ci::Context context, ci::FindContext(overrides));
      return std::move(context.run);
    };
    for (v1::Run& run : *results.mutable_runs()) {
      RETURN_IF_ERROR(submit::CompleteRun(
          flags, secrets::Masker::OfEnvironment(), find_context, run));
      run.clear_profiles();
      if (!environment_.empty()) run.set_environment(environment_);
    }
    return std::move(*results.mutable_runs());
  }

  formats::ReadOptions input_;
  analysis::CompareOptions options_;
  PolicyFlag policy_;
  Gate gate_;
  HeadFlags head_;
  std::string environment_;
  std::string suite_;
  std::string job_;
  report::ForgeLinks links_;
};

}  // namespace

std::unique_ptr<Command> MakeCompareCommand() {
  return std::make_unique<CompareCommand>();
}

}  // namespace benchwatch::cli
