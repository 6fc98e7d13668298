#include <string>

#include "absl/strings/str_cat.h"
#include "api/client/client.h"
#include "benchwatch/v1/curation.pb.h"
#include "clients/cli/commands.h"
#include "clients/cli/reanalysis.h"
#include "clients/cli/session.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/report/numbers.h"

namespace benchwatch::cli {
namespace {

class RenameCommand : public Command {
 public:
  Manual Describe() const override {
    return {.name = "rename",
            .summary = "Rename an environment or a project, with its history",
            .usages = {"environment OLD NEW", "project OLD NEW"},
            .description =
                "Runs, findings, triage and tokens follow. Change the name in "
                "your CI jobs "
                "too, or they start the old one anew. It needs admin rights. "
                "Benchmarks are "
                "renamed in the policy: see `benchwatch apply`.",
            .examples = {
                {"A clearer name", "rename environment linux-x86_64 ci-large"},
                {"A mistyped name, where the right one has runs too",
                 "rename environment ci-lagre ci-large --merge"}}};
  }

  void AddFlags(Flags& flags) override {
    flags.AddSwitch(
        "--merge",
        "If the environment NEW has runs, make the two one for good.", &merge_);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    const std::string kind =
        arguments.size() == 3 && !arguments[1].empty() ? arguments[0] : "";
    if (kind != "environment" && kind != "project") {
      return absl::InvalidArgumentError(
          "say what to rename: environment OLD NEW, or project OLD NEW");
    }
    if (!model::IsStorableText(arguments[1]) ||
        !model::IsStorableText(arguments[2])) {
      return absl::InvalidArgumentError(
          "names must be UTF-8; check your terminal's encoding");
    }
    RETURN_IF_ERROR(
        kind == "project"
            ? RenameProject(arguments[1], arguments[2], session)
            : RenameEnvironment(arguments[1], arguments[2], session));
    return kExitOk;
  }

 private:
  absl::Status RenameEnvironment(const std::string& from, const std::string& to,
                                 Session& session) const {
    ASSIGN_OR_RETURN(client::Client server, session.Connect());
    v1::RenameEnvironmentRequest request;
    request.set_environment(from);
    request.set_new_name(to);
    request.set_merge(merge_);
    session.console().ShowProgress("Renaming");
    ASSIGN_OR_RETURN(
        const auto renamed,
        server.Call<v1::RenameEnvironmentResponse>(request, absl::Hours(1)));
    AwaitReanalysis(server, session.console());
    session.console().WarnOfEach(renamed.warnings());
    session.Answer(renamed, [&](report::Page& page) {
      page.AddParagraph(absl::StrCat(
          "Moved ", report::FormatCount(renamed.run_count(), "run"), " from ",
          from, " to ", to, ". Have its jobs pass --environment ",
          ShellWord(to), "."));
    });
    return absl::OkStatus();
  }

  absl::Status RenameProject(const std::string& from, const std::string& to,
                             Session& session) const {
    if (merge_) {
      return absl::InvalidArgumentError(
          "--merge is for environments; projects cannot be merged, so leave it "
          "out");
    }
    session.SetProject(from);
    ASSIGN_OR_RETURN(client::Client server, session.Connect());
    v1::RenameProjectRequest request;
    request.set_new_name(to);
    ASSIGN_OR_RETURN(const auto renamed, server.Call<v1::RenameProjectResponse>(
                                             request, absl::Hours(1)));
    session.console().WarnOfEach(renamed.warnings());
    session.Answer(renamed, [&](report::Page& page) {
      page.AddParagraph(absl::StrCat("The project ", from, " is now ", to,
                                     ". Have its jobs pass --project ",
                                     ShellWord(to), "."));
    });
    return absl::OkStatus();
  }

  bool merge_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeRenameCommand() {
  return std::make_unique<RenameCommand>();
}

}  // namespace benchwatch::cli
