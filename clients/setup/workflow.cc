#include "clients/setup/workflow.h"

#include <map>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "clients/setup/yaml_template.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/text_file.h"
#include "re2/re2.h"

namespace benchwatch::setup {
namespace {

namespace fs = ::std::filesystem;
using Values = std::map<std::string, std::string>;

// By its path under clients/.
const std::string& EmbeddedFile(const std::string& name) {
  static const auto* const files = new Values{
#include "generated/ci_files.inc"
  };
  return files->at(name);
}

bool Exists(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

// GitHub and Gitea evaluate ${{ }} even within YAML's quotes.
std::string ActionsString(absl::string_view text) {
  return YamlString(absl::StrReplaceAll(text, {{"${{", "${{ '${{' }}"}}));
}

// Adds the script and the certificate to `folder`, and returns the values that
// all templates have.
Values PlanCommonFiles(const WorkflowSettings& settings,
                       const std::string& folder,
                       std::string (*quote)(absl::string_view),
                       Workflow& workflow) {
  const auto if_given = [quote](const std::string& text) {
    return text.empty() ? "" : quote(text);
  };
  workflow.files.push_back(
      {folder + "/benchwatch-ci", EmbeddedFile("github-action/benchwatch-ci")});
  if (!settings.certificate.empty()) {
    workflow.ca_file = folder + "/server.pem";
    workflow.files.push_back({workflow.ca_file, settings.certificate});
  }
  if (!settings.runners.empty()) workflow.runners = settings.runners;
  const auto add_quoted = [quote](std::string* out, const std::string& text) {
    *out += quote(text);
  };
  // A branch filter is a pattern. Git allows no other of its special
  // characters in a branch's name.
  const std::string branch = absl::StrReplaceAll(settings.default_branch,
                                                 {{"+", "\\+"}, {"!", "\\!"}});
  return {{"BRANCH", quote(branch)},
          {"RUNNERS", absl::StrJoin(workflow.runners, ", ", add_quoted)},
          {"BUILD", if_given(settings.build)},
          {"COMMAND", quote(settings.command)},
          {"RESULTS", if_given(absl::StrJoin(settings.results, "\n"))},
          {"SERVER", quote(settings.server)},
          {"PROJECT", quote(settings.project)},
          {"AUDIENCE", if_given(settings.audience)},
          {"TOKEN", settings.audience.empty() ? "true" : ""},
          {"CA_FILE", workflow.ca_file},
          {"CLIENT", quote(settings.client_url)},
          {"SHA256", quote(absl::StrJoin(settings.client_checksums, " "))}};
}

Workflow PlanForGitHub(const WorkflowSettings& settings) {
  const std::string folder = ".github/actions/benchwatch";
  Workflow workflow = {
      .ci_name = "GitHub Actions",
      .secrets_page = "Settings > Secrets and variables > Actions",
      .runners = {"ubuntu-24.04", "ubuntu-24.04-arm"},
      .files = {
          {folder + "/action.yml", EmbeddedFile("github-action/action.yml")}}};
  Values values = PlanCommonFiles(settings, folder, ActionsString, workflow);
  values["FORGE_HOST"] = ActionsString(settings.forge_host);
  values["FIRST_RUNNER"] = ActionsString(workflow.runners.front());
  if (settings.forge_host != "github.com" &&
      !settings.forge_host.ends_with(".ghe.com")) {
    values["ENTERPRISE"] = "true";
  }
  workflow.files.push_back(
      {".github/workflows/benchwatch.yml",
       FillTemplate(EmbeddedFile("setup/templates/github.yml"), values)});
  workflow.files.push_back(
      {".github/workflows/benchwatch-forks.yml",
       FillTemplate(EmbeddedFile("setup/templates/github-forks.yml"), values)});
  return workflow;
}

Workflow PlanForGitea(const WorkflowSettings& settings, const fs::path& root) {
  Workflow workflow = {.ci_name = "Gitea Actions",
                       .secrets_page = "Settings > Actions > Secrets",
                       .runners = {"ubuntu-latest", "ubuntu-24.04-arm"}};
  const Values values =
      PlanCommonFiles(settings, ".gitea/benchwatch", ActionsString, workflow);
  // Gitea reads only the first of the two folders that exists.
  const std::string folder =
      !Exists(root / ".gitea/workflows") && Exists(root / ".github/workflows")
          ? ".github/workflows"
          : ".gitea/workflows";
  workflow.files.push_back(
      {folder + "/benchwatch.yml",
       FillTemplate(EmbeddedFile("setup/templates/gitea.yml"), values)});
  return workflow;
}

absl::StatusOr<Workflow> PlanForGitLab(const WorkflowSettings& settings,
                                       const fs::path& root) {
  const std::string folder = ".gitlab/benchwatch";
  const std::string prefix =
      settings.forge_host == "gitlab.com" ? "saas-linux-small-" : "";
  Workflow workflow = {.ci_name = "GitLab CI",
                       .secrets_page = "Settings > CI/CD > Variables",
                       .runners = {prefix + "amd64", prefix + "arm64"},
                       .files = {{folder + "/template.yml",
                                  EmbeddedFile("gitlab/benchwatch.yml")}}};
  Values values = PlanCommonFiles(settings, folder, YamlString, workflow);

  const std::string pipeline_path = ".gitlab-ci.yml";
  std::string pipeline;
  if (Exists(root / pipeline_path)) {
    ASSIGN_OR_RETURN(pipeline, model::ReadTextFile(root / pipeline_path));
  }
  const auto has_key = [&pipeline](const char* key) {
    return RE2::PartialMatch(pipeline,
                             absl::StrCat("(?m)^[\"']?", key, "[\"']? *:"));
  };
  if (has_key("stages")) values["OWN_STAGES"] = "true";
  const std::string job_path = folder + "/job.yml";
  workflow.files.push_back(
      {job_path,
       FillTemplate(EmbeddedFile("setup/templates/gitlab.yml"), values)});

  if (absl::StrContains(pipeline, job_path)) return workflow;
  if (has_key("include")) {
    workflow.warnings.push_back(absl::StrCat("add `- local: ", job_path,
                                             "` to the `include` list of ",
                                             pipeline_path));
    return workflow;
  }
  if (!pipeline.empty()) pipeline += pipeline.ends_with('\n') ? "\n" : "\n\n";
  workflow.files.push_back(
      {pipeline_path,
       absl::StrCat(pipeline, "include:\n  - local: ", job_path, "\n"),
       /*extends_existing=*/true});
  return workflow;
}

}  // namespace

absl::StatusOr<Workflow> PlanWorkflow(const WorkflowSettings& settings,
                                      const fs::path& root) {
  if (settings.forge == "github") return PlanForGitHub(settings);
  if (settings.forge == "gitea") return PlanForGitea(settings, root);
  if (settings.forge == "gitlab") return PlanForGitLab(settings, root);
  return absl::InvalidArgumentError(
      absl::StrCat("this client has no workflow for the forge ",
                   model::Quote(settings.forge),
                   "\nUse the client that the server hands out."));
}

std::string GuessBenchmarkCommand(const fs::path& root) {
  if (RE2::PartialMatch(model::ReadTextFile(root / "Makefile").value_or(""),
                        "(?m)^bench *:")) {
    return "make bench";
  }
  if (Exists(root / "go.mod")) return "go test -run '^$' -bench . ./...";
  if (Exists(root / "Cargo.toml")) return "cargo bench";
  return "";
}

}  // namespace benchwatch::setup
