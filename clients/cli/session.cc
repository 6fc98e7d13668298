#include "clients/cli/session.h"

#include "absl/strings/str_cat.h"
#include "api/client/client.h"
#include "clients/ci/oidc_token.h"
#include "core/model/json.h"

namespace benchwatch::cli {
namespace {

std::string FlagOrVariable(const std::string& flag, const char* variable,
                           const char* fallback) {
  const std::string value = flag.empty() ? GetVariable(variable) : flag;
  return value.empty() ? fallback : value;
}

}  // namespace

void Session::AddFlags(Flags& flags) {
  flags.AddText(
      "--server HOST:PORT",
      absl::StrCat("Else BENCHWATCH_SERVER, else ", client::kDefaultServer,
                   ". BENCHWATCH_TOKEN is sent if it is set."),
      &server_);
  flags.AddText("--project NAME", "Else BENCHWATCH_PROJECT, else \"default\".",
                &project_);
  flags.AddText("--ca-file FILE",
                "Who signed the server's certificate, if the system does not "
                "trust them. Else BENCHWATCH_CA_FILE.",
                &ca_file_);
  flags.AddChoice<Output>(
      "--output FORM",
      "text (the default) or json; for some commands, markdown or csv.",
      {{"text", Output::kText},
       {"json", Output::kJson},
       {"markdown", Output::kMarkdown},
       {"csv", Output::kCsv}},
      &output_);
}

void Session::Answer(const google::protobuf::Message& message,
                     absl::FunctionRef<void(report::Page&)> render) {
  if (output_ == Output::kJson) {
    console_.Print(console_.interactive() ? model::ToIndentedJson(message)
                                          : model::ToJson(message));
    console_.Print("\n");
    return;
  }
  report::Page page(console_.terminal());
  render(page);
  console_.Print(page.text());
}

void Session::Say(const report::Text& sentence) {
  if (output_ != Output::kText) {
    console_.Note(sentence.Render(/*color=*/false));
    return;
  }
  report::Page page(console_.terminal());
  page.AddParagraph(sentence);
  console_.Print(page.text());
}

bool Session::NamesProject() const {
  return !FlagOrVariable(project_, "BENCHWATCH_PROJECT", "").empty();
}

bool Session::NamesServer() const {
  return !FlagOrVariable(server_, "BENCHWATCH_SERVER", "").empty() ||
         NamesProject();
}

client::Options Session::ClientOptions(absl::Duration retry_for) {
  return {
      .server =
          FlagOrVariable(server_, "BENCHWATCH_SERVER", client::kDefaultServer),
      .project = FlagOrVariable(project_, "BENCHWATCH_PROJECT", "default"),
      .token = GetVariable("BENCHWATCH_TOKEN"),
      .token_source = ci::OidcTokenSource(ci::ProcessVariables()),
      .ca_file = FlagOrVariable(ca_file_, "BENCHWATCH_CA_FILE", ""),
      .retry_for = retry_for,
      .on_retry = [this] { console_.ShowProgress("Waiting for the server"); }};
}

absl::StatusOr<client::Client> Session::Connect(absl::Duration retry_for) {
  return client::Client::Create(ClientOptions(retry_for));
}

std::string Session::ServerFlags() const {
  return absl::StrCat(
      server_.empty() ? "" : " --server " + ShellWord(server_),
      project_.empty() ? "" : " --project " + ShellWord(project_),
      ca_file_.empty() ? "" : " --ca-file " + ShellWord(ca_file_));
}

}  // namespace benchwatch::cli
