#include "services/pages/session.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/report/links.h"

namespace benchwatch::pages {
namespace {

// What a page counts as for the rate limit, however many calls it makes.
constexpr int kRequestsForAPage = 10;
constexpr char kAuthorCookie[] = "benchwatch-author";

std::string TokenCookieOf(const std::string& project) {
  return "benchwatch-token-" + report::EscapeUrlPart(project);
}

// Empty if there is none.
std::string ReadCookie(const runtime::HttpRequest& request,
                       const std::string& name) {
  const std::string header = request.Header("Cookie");
  for (const absl::string_view part : absl::StrSplit(header, ';')) {
    const absl::string_view cookie = absl::StripAsciiWhitespace(part);
    if (absl::StartsWith(cookie, name + "="))
      return web::DecodeFields(cookie).begin()->second;
  }
  return "";
}

// An empty value deletes it. Without a Path, the browser limits it to the
// folder of the pages, wherever a proxy has put that.
std::string WriteCookie(const runtime::HttpRequest& request,
                        const std::string& name, absl::string_view value) {
  constexpr int kLifetimeSeconds = 30 * 24 * 3600;
  return absl::StrCat(
      name, "=", report::EscapeUrlPart(value),
      "; Max-Age=", value.empty() ? 0 : kLifetimeSeconds,
      "; HttpOnly; SameSite=Lax",
      absl::StartsWith(request.Header("Origin"), "https://") ? "; Secure" : "");
}

}  // namespace

absl::StatusOr<std::string> IdentifyViewer(runtime::Runtime& runtime,
                                           const runtime::HttpRequest& request,
                                           const std::string& project,
                                           html::Viewer& viewer) {
  const auto admit = [&](const std::string& secret) {
    return runtime.authorizer.Admit(secret, request.origin, kRequestsForAPage);
  };
  std::string token = ReadCookie(request, TokenCookieOf(project));
  absl::StatusOr<runtime::Identity> identity = absl::UnauthenticatedError("");
  if (!token.empty()) identity = admit(token);
  viewer.can_sign_out = identity.ok();
  // A token that has expired must not lock anyone out of a public project.
  if (absl::IsUnauthenticated(identity.status())) {
    token = request.token;
    identity = admit(token);
  }
  RETURN_IF_ERROR(identity.status());
  viewer.may_triage =
      runtime.authorizer.Require(*identity, v1::RIGHT_TRIAGE, project).ok();
  viewer.token_name = identity->caller.token_name;
  viewer.author = ReadCookie(request, kAuthorCookie);
  if (viewer.author.empty()) viewer.author = viewer.token_name;
  return token;
}

absl::StatusOr<std::string> SignIn(runtime::Runtime& runtime,
                                   const runtime::HttpRequest& request,
                                   const std::string& project,
                                   const std::string& token) {
  const absl::StatusOr<runtime::Identity> identity =
      runtime.authorizer.Admit(token, request.origin, kRequestsForAPage);
  if (model::ReasonOf(identity.status()) == "TOKEN_INVALID" ||
      (identity.ok() &&
       (identity->caller.token_name.empty() || identity->caller.job))) {
    return absl::PermissionDeniedError(
        "This token is unknown or revoked. Paste all of it, or ask an admin "
        "for a new one.");
  }
  RETURN_IF_ERROR(identity.status());
  if (const std::string own = identity->caller.project.value_or(project);
      own != project) {
    return absl::PermissionDeniedError(
        absl::StrCat("This token is for the project ", model::Quote(own),
                     ". Give one of ", model::Quote(project), "."));
  }
  return WriteCookie(request, TokenCookieOf(project), token);
}

std::string SignOut(const runtime::HttpRequest& request,
                    const std::string& project) {
  return WriteCookie(request, TokenCookieOf(project), "");
}

std::string RememberAuthor(const runtime::HttpRequest& request,
                           absl::string_view author) {
  return WriteCookie(request, kAuthorCookie, author);
}

}  // namespace benchwatch::pages
