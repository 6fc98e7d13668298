#include <optional>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "api/client/client.h"
#include "benchwatch/v1/access.pb.h"
#include "clients/cli/commands.h"
#include "clients/cli/session.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/times.h"
#include "core/report/numbers.h"

namespace benchwatch::cli {
namespace {

// "90d", "12h", "2030-06-30" or "2030-06-30T12:00:00+02:00".
absl::StatusOr<absl::Time> ParseExpiry(const std::string& text,
                                       absl::Time now) {
  absl::Duration length;
  absl::Time time = absl::InfiniteFuture();
  if (int days = 0; text.ends_with('d') &&
                    absl::SimpleAtoi(text.substr(0, text.size() - 1), &days)) {
    time = now + days * absl::Hours(24);
  } else if (absl::ParseDuration(text, &length)) {
    time = now + length;
  } else if (!absl::ParseTime("%Y-%m-%d", text, &time, nullptr)) {
    absl::ParseTime(absl::RFC3339_full, text, &time, nullptr);
  }
  if (time > now && time != absl::InfiniteFuture()) return time;
  return absl::InvalidArgumentError(absl::StrCat(
      "--expires takes a duration such as 90d or 12h, or a future date as "
      "YYYY-MM-DD, not ",
      model::Quote(text)));
}

std::string DescribeExpiry(const v1::Token& token) {
  if (!token.has_expire_time()) return "never";
  const bool expired = model::FromProto(token.expire_time()) <= absl::Now();
  return report::FormatTime(token.expire_time()) +
         (expired ? " (expired)" : "");
}

void RenderTokens(const v1::ListTokensResponse& list, report::Page& page) {
  using report::Column;
  if (list.tokens().empty()) {
    page.AddParagraph(
        "No tokens. `benchwatch token create NAME --rights RIGHTS` makes one.");
    return;
  }
  report::Table table{.columns = {{"name", Column::kFullName},
                                  {"rights"},
                                  {"environment"},
                                  {"made (UTC)"},
                                  {"expires (UTC)"},
                                  {"last used (UTC)"},
                                  {"revoked (UTC)"}}};
  for (const v1::Token& token : list.tokens()) {
    table.Add({token.name(),
               absl::AsciiStrToLower(
                   absl::StripPrefix(v1::Right_Name(token.right()), "RIGHT_")),
               token.environment(), report::FormatTime(token.create_time()),
               DescribeExpiry(token),
               token.has_last_use_time()
                   ? report::FormatTime(token.last_use_time())
                   : "",
               token.has_revoke_time() ? report::FormatTime(token.revoke_time())
                                       : ""});
  }
  page.AddTable(table);
}

absl::StatusOr<v1::ListTokensResponse> FetchTokens(client::Client& server) {
  return server.List(v1::ListTokensRequest(),
                     &v1::ListTokensResponse::tokens_size);
}

class TokenCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "token",
        .summary = "Say who may read and write a project",
        .usages = {"create NAME --rights RIGHTS", "[list]", "revoke NAME",
                   "public | private"},
        .description =
            "`create` prints the token's secret, once and alone, on "
            "standard output. "
            "A server checks tokens from the first one on. A public "
            "project can be "
            "read without one. All of this needs admin rights.",
        .examples = {
            {"For the CI jobs", "token create ci --rights write"},
            {"For whoever is on duty", "token create ada --rights triage"},
            {"For a guest", "token create guest --rights read --expires 30d"},
            {"For a volunteer's machine",
             "token create pi --rights write --environment raspberry-pi-5"},
            {"Let anyone read the project and its pages", "token public"}}};
  }

  void AddFlags(Flags& flags) override {
    flags.AddChoice<v1::Right>(
        "--rights RIGHTS",
        "read; write, which also adds runs; triage, which reads, decides and "
        "excludes runs; or admin, which does all that, applies policy and "
        "manages tokens.",
        {{"read", v1::RIGHT_READ},
         {"write", v1::RIGHT_WRITE},
         {"triage", v1::RIGHT_TRIAGE},
         {"admin", v1::RIGHT_ADMIN}},
        &right_);
    flags.AddText("--environment NAME",
                  "It can add runs in this environment only.", &environment_);
    flags.AddText(
        "--expires WHEN",
        "It ends after a duration, such as 90d or 12h, or when a date "
        "(YYYY-MM-DD) begins in UTC. By default it never does.",
        &expires_);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    ASSIGN_OR_RETURN(client::Client server, session.Connect());
    RETURN_IF_ERROR(Dispatch(arguments.empty() ? Arguments{"list"} : arguments,
                             server, session));
    return kExitOk;
  }

 private:
  absl::Status Dispatch(const Arguments& words, client::Client& server,
                        Session& session) const {
    const std::string& verb = words.front();
    if (words.size() == 2 && verb == "create")
      return Create(words[1], server, session);
    if (words.size() == 2 && verb == "revoke")
      return Revoke(words[1], server, session);
    if (words.size() == 1 && (verb == "public" || verb == "private")) {
      return SetVisibility(verb == "public", server, session);
    }
    if (words.size() != 1 || verb != "list") {
      return absl::InvalidArgumentError(
          "expected `create NAME`, `list`, `revoke NAME`, `public` or "
          "`private`");
    }
    ASSIGN_OR_RETURN(const v1::ListTokensResponse list, FetchTokens(server));
    session.Answer(list, [&](report::Page& page) { RenderTokens(list, page); });
    return absl::OkStatus();
  }

  absl::Status Create(const std::string& name, client::Client& server,
                      Session& session) const {
    if (right_ == v1::RIGHT_UNSPECIFIED) {
      return absl::InvalidArgumentError(
          "give --rights read, write, triage or admin");
    }
    v1::CreateTokenRequest request;
    request.mutable_token()->set_name(name);
    request.mutable_token()->set_right(right_);
    request.mutable_token()->set_environment(environment_);
    if (!expires_.empty()) {
      ASSIGN_OR_RETURN(const absl::Time end,
                       ParseExpiry(expires_, absl::Now()));
      *request.mutable_token()->mutable_expire_time() = model::ToProto(end);
    }
    ASSIGN_OR_RETURN(const auto made,
                     server.Call<v1::CreateTokenResponse>(request));
    session.console().Note(absl::StrCat(
        "Keep this secret for the project ", server.options().project,
        ": it cannot be shown again. Clients read it from BENCHWATCH_TOKEN."));
    session.Answer(made,
                   [&](report::Page& page) { page.AddLine(made.secret()); });
    return absl::OkStatus();
  }

  static absl::Status Revoke(const std::string& name, client::Client& server,
                             Session& session) {
    ASSIGN_OR_RETURN(const v1::ListTokensResponse list, FetchTokens(server));
    // Only the newest with a name can still be in force.
    v1::RevokeTokenRequest request;
    for (const v1::Token& token : list.tokens()) {
      if (token.name() == name) request.set_token_id(token.id());
    }
    if (request.token_id() == 0) {
      return absl::NotFoundError(
          absl::StrCat("the project has no token named ", model::Quote(name),
                       "\n`benchwatch token list` shows its tokens."));
    }
    ASSIGN_OR_RETURN(const auto revoked,
                     server.Call<v1::RevokeTokenResponse>(request));
    session.Answer(revoked, [&](report::Page& page) {
      page.AddParagraph(absl::StrCat("The token ", name, " is revoked."));
    });
    return absl::OkStatus();
  }

  static absl::Status SetVisibility(bool is_public, client::Client& server,
                                    Session& session) {
    v1::SetVisibilityRequest request;
    request.set_public_(is_public);
    ASSIGN_OR_RETURN(const auto done,
                     server.Call<v1::SetVisibilityResponse>(request));
    session.Answer(done, [&](report::Page& page) {
      page.AddParagraph(is_public ? "Anyone can read the project now."
                                  : "Wherever tokens are checked, reading the "
                                    "project needs one now.");
    });
    return absl::OkStatus();
  }

  v1::Right right_ = v1::RIGHT_UNSPECIFIED;
  std::string environment_;
  std::string expires_;
};

}  // namespace

std::unique_ptr<Command> MakeTokenCommand() {
  return std::make_unique<TokenCommand>();
}

}  // namespace benchwatch::cli
