#include <string>

#include "absl/strings/str_cat.h"
#include "api/client/client.h"
#include "benchwatch/v1/alerting.pb.h"
#include "clients/cli/commands.h"
#include "clients/cli/session.h"
#include "clients/setup/webhook.h"
#include "core/model/status_macros.h"

namespace benchwatch::cli {
namespace {

std::string NameWithHost(const v1::Repository& repository) {
  return absl::StrCat(repository.name(),
                      repository.host().empty() ? "" : " on ",
                      repository.host());
}

void RenderBinding(const v1::CheckProjectResponse& project,
                   report::Page& page) {
  if (project.repositories().empty()) {
    page.AddParagraph(
        "No repository. `benchwatch bind OWNER/NAME` chooses one.");
    return;
  }
  for (const v1::RepositoryCheck& check : project.repositories()) {
    page.AddParagraph(absl::StrCat(
        check.bound() ? "Bound to " : "The server's settings name ",
        NameWithHost(check.repository()), "."));
    if (check.writable()) {
      page.AddParagraph("The server can comment and set statuses there.");
      page.AddParagraph(check.reply_problem().empty()
                            ? "A reply can accept a slowdown."
                            : absl::StrCat("No reply can accept a slowdown: ",
                                           check.reply_problem(), "."));
      if (check.hides_links()) {
        page.AddParagraph(
            "Comments have no link, as the repository is public and the "
            "project "
            "is not. `benchwatch token public` opens its pages.");
      }
    } else {
      page.AddParagraph({absl::StrCat("The server cannot write there: ",
                                      check.problem(), "."),
                         report::Tone::kBad});
    }
  }
  page.AddParagraph(
      project.oidc_audience().empty()
          ? absl::StrCat("Jobs need a token, and cannot use OIDC: ",
                         project.oidc_problem(), ".")
          : absl::StrCat("Jobs can use OIDC, with the audience ",
                         project.oidc_audience()));
}

class BindCommand : public Command {
 public:
  Manual Describe() const override {
    return {.name = "bind",
            .summary = "Choose the repository that gets a project's comments",
            .usages = {"OWNER/NAME [--webhook]", "[--webhook]", "--remove"},
            .description =
                "The server's settings must allow the owner, and no other "
                "project may have the repository. "
                "Binding needs admin rights, and creates the project. With no "
                "argument, this shows the "
                "repository and checks that the server can write there.",
            .examples = {{"Comment on this repository's pull requests",
                          "bind acme/engine"},
                         {"See where the comments go", "bind"},
                         {"Let a reply accept a slowdown", "bind --webhook"},
                         {"Stop commenting", "bind --remove"}}};
  }

  void AddFlags(Flags& flags) override {
    flags.AddText("--host HOST",
                  "The forge, such as github.com, if several allow that owner.",
                  &host_);
    flags.AddSwitch("--remove", "Remove the binding.", &remove_);
    flags.AddSwitch("--webhook",
                    "Add the webhook for replies, or show how to add it.",
                    &webhook_);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    if (arguments.size() > (remove_ ? 0U : 1U) || (remove_ && webhook_)) {
      return absl::InvalidArgumentError(
          "expected `bind OWNER/NAME`, `bind --remove` or `bind`");
    }
    ASSIGN_OR_RETURN(client::Client server, session.Connect());
    if (remove_ || !arguments.empty()) {
      v1::BindRepositoryRequest request;
      if (!remove_) request.set_repository(arguments.front());
      request.set_host(host_);
      request.set_remove(remove_);
      RETURN_IF_ERROR(
          server.Call<v1::BindRepositoryResponse>(request).status());
    }
    if (webhook_) {
      ASSIGN_OR_RETURN(
          const auto webhook,
          server.Call<v1::SetUpWebhookResponse>(v1::SetUpWebhookRequest()));
      session.Answer(webhook, [&](report::Page& page) {
        setup::RenderWebhook(webhook, !session.ClientOptions().ca_file.empty(),
                             page);
      });
      return kExitOk;
    }
    ASSIGN_OR_RETURN(const auto project, server.Call<v1::CheckProjectResponse>(
                                             v1::CheckProjectRequest()));
    session.Answer(project,
                   [&](report::Page& page) { RenderBinding(project, page); });
    return kExitOk;
  }

 private:
  std::string host_;
  bool remove_ = false;
  bool webhook_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeBindCommand() {
  return std::make_unique<BindCommand>();
}

}  // namespace benchwatch::cli
