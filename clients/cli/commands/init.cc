#include <unistd.h>

#include <filesystem>
#include <iostream>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "api/client/client.h"
#include "benchwatch/v1/alerting.pb.h"
#include "benchwatch/v1/setup.pb.h"
#include "clients/ci/git.h"
#include "clients/cli/commands.h"
#include "clients/cli/files/whole_file.h"
#include "clients/cli/session.h"
#include "clients/setup/project.h"
#include "clients/setup/remote.h"
#include "clients/setup/trust.h"
#include "clients/setup/webhook.h"
#include "clients/setup/workflow.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/text_file.h"

namespace benchwatch::cli {
namespace {

// Writes those that differ from what is there, or none, and lists them.
absl::Status WriteWorkflow(const setup::Workflow& workflow,
                           const std::filesystem::path& root, bool force,
                           v1::RepositorySetup& done) {
  std::vector<const setup::WorkflowFile*> changed;
  std::vector<std::string> in_the_way;
  std::error_code ignored;
  for (const setup::WorkflowFile& file : workflow.files) {
    const auto present = model::ReadTextFile(root / file.path);
    if (present.ok() && *present == file.text) continue;
    changed.push_back(&file);
    if (!file.extends_existing &&
        std::filesystem::exists(root / file.path, ignored)) {
      in_the_way.push_back(file.path);
    }
  }
  if (!in_the_way.empty() && !force) {
    return absl::AlreadyExistsError(
        absl::StrCat("this would change ", absl::StrJoin(in_the_way, ", "),
                     "\nNo file was written. Add --force to replace them, and "
                     "check the result with `git diff`."));
  }
  for (const setup::WorkflowFile* file : changed) {
    const std::filesystem::path path = root / file->path;
    std::filesystem::create_directories(path.parent_path(), ignored);
    RETURN_IF_ERROR(WriteWholeFile(path, [file](std::ostream& out) {
      out << file->text;
      return absl::OkStatus();
    }));
    done.add_written_files(file->path);
  }
  return absl::OkStatus();
}

void RenderSetup(const v1::RepositorySetup& done,
                 const setup::WorkflowSettings& settings,
                 const setup::Workflow& workflow,
                 const absl::StatusOr<v1::SetUpWebhookResponse>& webhook,
                 report::Page& page) {
  page.AddParagraph(absl::StrCat("The project ", done.project(),
                                 " comments on this repository. ",
                                 workflow.ci_name, " runs its benchmarks on ",
                                 absl::StrJoin(workflow.runners, " and "),
                                 " (--runner chooses others), with:"));
  page.AddLine(settings.command, 2);
  page.AddGap();
  for (const std::string& path : done.written_files()) {
    page.AddLine("Wrote " + path);
  }
  page.AddGap();
  if (!settings.audience.empty()) {
    page.AddParagraph("There is no secret to store: jobs use OIDC.");
  } else if (done.secret().empty()) {
    page.AddParagraph(
        "Jobs keep their token. For a new secret, run `benchwatch token revoke "
        "ci` and repeat this command.");
  } else {
    page.AddParagraph(absl::StrCat("Store this secret in the repository's ",
                                   workflow.secrets_page,
                                   ". It cannot be shown again."));
    page.AddLine({"BENCHWATCH_TOKEN=" + done.secret(), report::Tone::kStrong},
                 2);
  }
  page.AddGap();
  if (webhook.ok())
    setup::RenderWebhook(*webhook, !settings.certificate.empty(), page);
  page.AddGap();
  page.AddParagraph(absl::StrCat("Commit the files, and push them to ",
                                 settings.default_branch,
                                 ". If a pull request then gets no comment:"));
  page.AddLine(
      absl::StrCat("benchwatch doctor --server ", ShellWord(settings.server),
                   " --project ", ShellWord(done.project()),
                   workflow.ca_file.empty() ? "" : " --ca-file ",
                   workflow.ca_file),
      2);
}

class InitCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "init",
        .summary = "Set up this repository's CI, and its comments",
        .usages = {"--server HOST [--command COMMAND]"},
        .description =
            "Creates the project, by default named OWNER/NAME, binds it to "
            "this repository, and writes a workflow for the forge's CI. It "
            "needs the operator's token or that of the project's admin, and "
            "asks for it unless BENCHWATCH_TOKEN is set. `benchwatchd init` "
            "prints the command for its server.",
        .examples = {{"Measure a program that make builds",
                      "init --server bench.example.org --build 'make "
                      "bench' --command ./bench"}}};
  }

  void AddFlags(Flags& flags) override {
    flags.AddText("--command COMMAND",
                  "The shell command that runs the benchmarks. By default the "
                  "usual one for make, Go or Cargo, or you are asked.",
                  &settings_.command);
    flags.AddText("--build COMMAND", "A shell command to run before it.",
                  &settings_.build);
    flags.AddList("--results FILE",
                  "A result file that it writes, if it does not print them.",
                  &settings_.results);
    flags.AddList("--runner LABEL",
                  "Where a job runs; repeat it for more. By default an x86_64 "
                  "and an arm64 runner.",
                  &settings_.runners);
    flags.AddText("--fingerprint SHA256",
                  "Trust the self-signed certificate that has it.",
                  &fingerprint_);
    flags.AddText("--repository OWNER/NAME",
                  "By default, that of the remote \"origin\".", &repository_);
    flags.AddSwitch(
        "--force",
        "Replace files that differ, and the project's repository if "
        "it has another.",
        &force_);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    if (!arguments.empty()) {
      return absl::InvalidArgumentError(
          "`init` takes no arguments\nGive the benchmarks' command in quotes, "
          "after --command.");
    }
    const ci::Git git(".", ci::ProcessVariables());
    const absl::StatusOr<std::string> root =
        git.Run({"rev-parse", "--show-toplevel"});
    if (!root.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat("this is no git checkout: ", root.status().message(),
                       "\nRun it in a clone of the repository."));
    }
    ASSIGN_OR_RETURN(const setup::Remote remote,
                     repository_.empty() ? setup::FindRemote(git)
                                         : setup::Remote{.path = repository_});
    RETURN_IF_ERROR(CompleteSettings(git, *root));
    if (!session.NamesProject()) session.SetProject(remote.path);
    ASSIGN_OR_RETURN(client::Client server, ConnectWithToken(session));
    ASSIGN_OR_RETURN(const std::string forge_problem,
                     setup::PrepareProject(server, remote, force_, settings_));

    ASSIGN_OR_RETURN(const setup::Workflow workflow,
                     setup::PlanWorkflow(settings_, *root));
    v1::RepositorySetup done;
    done.set_project(settings_.project);
    RETURN_IF_ERROR(WriteWorkflow(workflow, *root, force_, done));
    const auto webhook =
        server.Call<v1::SetUpWebhookResponse>(v1::SetUpWebhookRequest());
    // Last, so that no failure loses the secret.
    if (settings_.audience.empty()) {
      ASSIGN_OR_RETURN(*done.mutable_secret(), setup::ProvideCiToken(server));
    }
    session.Answer(done, [&](report::Page& page) {
      RenderSetup(done, settings_, workflow, webhook, page);
    });
    session.console().WarnOfEach(workflow.warnings);
    if (!forge_problem.empty()) {
      session.console().Warn("the server cannot comment yet: " + forge_problem);
    }
    if (!webhook.ok()) {
      session.console().Warn(absl::StrCat("no reply can accept a slowdown: ",
                                          webhook.status().message()));
    }
    return kExitOk;
  }

 private:
  absl::Status CompleteSettings(const ci::Git& git, const std::string& root) {
    std::string& command = settings_.command;
    if (command.empty()) command = setup::GuessBenchmarkCommand(root);
    if (command.empty() && isatty(STDIN_FILENO) != 0) {
      std::cerr << "The command that runs the benchmarks: ";
      std::getline(std::cin, command);
    }
    if (command.empty()) {
      return absl::InvalidArgumentError(
          "found no command that runs the benchmarks\nGive one, as in "
          "--command "
          "./bench.");
    }
    settings_.default_branch = git.DefaultBranch();
    if (settings_.default_branch.empty()) {
      settings_.default_branch = git.CurrentBranch();
    }
    if (settings_.default_branch.empty()) {
      return absl::InvalidArgumentError(
          "git knows no default branch\nCheck it out, or run `git remote "
          "set-head origin --auto`.");
    }
    if (model::IsStorableText(absl::StrCat(
            command, " ", settings_.build, " ", settings_.default_branch, " ",
            absl::StrJoin(settings_.results, " "), " ",
            absl::StrJoin(settings_.runners, " ")))) {
      return absl::OkStatus();
    }
    return absl::InvalidArgumentError(
        "a workflow can hold only UTF-8\nPut the command in a script, and give "
        "that.");
  }

  // The token is asked for, and sent, only once the server is trusted.
  absl::StatusOr<client::Client> ConnectWithToken(Session& session) {
    client::Options options = session.ClientOptions();
    settings_.server = options.server;
    if (!fingerprint_.empty()) {
      ASSIGN_OR_RETURN(options.ca_pem,
                       setup::FetchPinnedCertificate(options, fingerprint_));
    }
    ASSIGN_OR_RETURN(settings_.certificate, setup::CertificatesToPin(options));
    if (options.token.empty() && isatty(STDIN_FILENO) != 0) {
      const char* typed = getpass("The operator's token (not shown): ");
      options.token = typed == nullptr ? "" : typed;
    }
    return client::Client::Create(std::move(options));
  }

  setup::WorkflowSettings settings_;
  std::string fingerprint_;
  std::string repository_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeInitCommand() {
  return std::make_unique<InitCommand>();
}

}  // namespace benchwatch::cli
