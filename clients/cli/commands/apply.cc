#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "api/client/client.h"
#include "benchwatch/v1/curation.pb.h"
#include "clients/cli/commands.h"
#include "clients/cli/flags/policy_flag.h"
#include "clients/cli/reanalysis.h"
#include "clients/cli/session.h"
#include "clients/cli/terminal/spelling.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/policy/file.h"
#include "core/policy/pattern.h"
#include "core/report/numbers.h"

namespace benchwatch::cli {
namespace {

std::string CountPolicyParts(const v1::Policy& policy) {
  return absl::StrCat(report::FormatCount(policy.rules_size(), "rule"), " and ",
                      report::FormatCount(policy.renames_size(), "rename"));
}

// As with the server's own warnings, nothing is amiss before the first run.
void AddUnmeasuredBranches(const v1::Policy& applied, client::Client& server,
                           v1::ApplyPolicyResponse& response) {
  if (applied.tracked_branches().empty()) return;
  const auto listed = server.List(v1::ListBranchesRequest(),
                                  &v1::ListBranchesResponse::branches_size);
  if (!listed.ok() || listed->branches().empty()) return;
  std::vector<std::string> names;
  for (const v1::Branch& branch : listed->branches()) {
    names.push_back(branch.name());
  }
  for (const std::string& pattern : applied.tracked_branches()) {
    const auto fits = [&pattern](const std::string& name) {
      return policy::Matches(pattern, name);
    };
    if (std::ranges::any_of(names, fits)) continue;
    response.add_warnings(absl::StrCat("the tracked branch ",
                                       model::Quote(pattern), " has no runs",
                                       SuggestSpelling(pattern, names)));
  }
}

class ApplyCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "apply",
        .summary = "Replace the project's policy with benchwatch.toml",
        .usages = {"[FILE]", "--show"},
        .description =
            "Policy sets thresholds, directions, ignores, renames, fresh "
            "baselines, budgets and tracked branches. The stored runs are "
            "judged again by it.",
        .examples = {
            {"After a change to benchwatch.toml is merged", "apply"},
            {"Look for mistakes, with or without a server", "apply --dry-run"},
            {"The policy that is in force", "apply --show"}}};
  }

  void AddFlags(Flags& flags) override {
    flags.AddSwitch("--dry-run", "Check the file, and store nothing.",
                    &dry_run_);
    flags.AddSwitch("--show", "Print the stored policy.", &show_);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    if (arguments.size() > 1 || (show_ && (dry_run_ || !arguments.empty()))) {
      return absl::InvalidArgumentError(
          "name one file, or give --show alone\n`benchwatch apply "
          "benchwatch.toml` stores a policy, and `benchwatch apply --show` "
          "prints it.");
    }
    RETURN_IF_ERROR(
        show_ ? Show(session)
              : Apply(arguments.empty() ? "benchwatch.toml" : arguments[0],
                      session));
    return kExitOk;
  }

 private:
  static absl::Status Show(Session& session) {
    ASSIGN_OR_RETURN(client::Client server, session.Connect());
    ASSIGN_OR_RETURN(const auto stored, server.Call<v1::GetPolicyResponse>(
                                            v1::GetPolicyRequest()));
    session.Answer(stored, [&](report::Page& page) {
      std::string text = policy::FormatPolicy(stored.policy());
      if (text.empty()) text = "# The policy is empty.";
      for (const absl::string_view line :
           absl::StrSplit(absl::StripSuffix(text, "\n"), '\n')) {
        page.AddLine(std::string(line));
      }
    });
    return absl::OkStatus();
  }

  absl::Status Apply(const std::string& path, Session& session) const {
    v1::ApplyPolicyRequest request;
    request.set_validate_only(dry_run_);
    ASSIGN_OR_RETURN(*request.mutable_policy(), ReadPolicyFile(path));
    v1::ApplyPolicyResponse response;
    std::string outcome = "It is valid; no server was asked.";
    if (!dry_run_ || session.NamesServer()) {
      ASSIGN_OR_RETURN(client::Client server, session.Connect());
      const auto answer = server.Call<v1::ApplyPolicyResponse>(request);
      const bool unchecked =
          dry_run_ && absl::IsPermissionDenied(answer.status());
      if (!unchecked) {
        RETURN_IF_ERROR(answer.status());
        response = *answer;
      }
      AddUnmeasuredBranches(request.policy(), server, response);
      session.console().WarnOfEach(response.warnings());
      if (unchecked) {
        outcome =
            "It is valid. Checking it against the stored series and policy "
            "needs admin rights, and was not done.";
      } else if (!response.changed()) {
        outcome = "That is the stored policy already.";
      } else if (dry_run_) {
        outcome = "It would replace the stored policy.";
      } else {
        outcome = "It is now the project's policy.";
        AwaitReanalysis(server, session.console());
      }
    }
    session.Answer(response, [&](report::Page& page) {
      page.AddParagraph(absl::StrCat(
          path, " has ", CountPolicyParts(request.policy()), ". ", outcome));
    });
    return absl::OkStatus();
  }

  bool dry_run_ = false;
  bool show_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeApplyCommand() {
  return std::make_unique<ApplyCommand>();
}

}  // namespace benchwatch::cli
