#include "services/pages/forms.h"

#include <cstdint>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "benchwatch/v1/curation.pb.h"
#include "benchwatch/v1/triage.pb.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/triage.h"
#include "core/report/links.h"
#include "services/pages/query.h"
#include "services/pages/session.h"

namespace benchwatch::pages {
namespace {

constexpr absl::Duration kTimeForAForm = absl::Seconds(30);

absl::Status DamagedForm() {
  return absl::InvalidArgumentError(
      "The form is incomplete. Open the page anew, and fill it in again.");
}

absl::StatusOr<v1::Triage> ReadDecisionFields(const html::PostedForm& form) {
  v1::Triage triage;
  triage.set_author(form["author"]);
  triage.set_reason(form["reason"]);
  triage.set_bug(form["bug"]);
  if (form["assignee"] != form["assigned"])
    triage.set_assignee(form["assignee"]);
  const std::string word = form["decision"];
  if (word.empty() || word == html::kNoDecision) {
    if (triage.has_assignee() || !triage.bug().empty()) return triage;
    return absl::InvalidArgumentError(
        "Choose a decision, link a bug, or change the assignee.");
  }
  const model::DecisionWord* decision = model::FindDecision(word);
  if (decision == nullptr) return DamagedForm();
  if (decision->needs_reason && triage.reason().empty()) {
    return absl::InvalidArgumentError(
        "This decision needs a reason, so that others can follow it.");
  }
  triage.set_disposition(decision->disposition);
  return triage;
}

absl::Status SubmitDecision(client::Client& api, const html::PostedForm& form) {
  v1::AddTriageRequest request;
  if (int64_t id = 0; absl::SimpleAtoi(form["incident"], &id)) {
    request.set_incident_id(id);
  } else if (int number = 0; absl::SimpleAtoi(form["pr"], &number)) {
    request.set_pull_request(number);
    request.set_pull_request_head(form["head"]);
  } else {
    return DamagedForm();
  }
  ASSIGN_OR_RETURN(*request.mutable_triage(), ReadDecisionFields(form));
  return api.Call<v1::AddTriageResponse>(request, kTimeForAForm).status();
}

// Excludes the form's run, or includes it again.
absl::Status SubmitExclusion(client::Client& api,
                             const html::PostedForm& form) {
  int64_t id = 0;
  if (!absl::SimpleAtoi(form["run"], &id)) return DamagedForm();
  if (form["form"] == html::kRestorationForm) {
    v1::RestoreRunRequest request;
    request.set_run_id(id);
    RETURN_IF_ERROR(
        api.Call<v1::RestoreRunResponse>(request, kTimeForAForm).status());
  } else {
    v1::ExcludeRunRequest request;
    request.set_run_id(id);
    request.mutable_exclusion()->set_author(form["author"]);
    request.mutable_exclusion()->set_reason(form["reason"]);
    RETURN_IF_ERROR(
        api.Call<v1::ExcludeRunResponse>(request, kTimeForAForm).status());
  }
  // The next page should show the effect. A long analysis goes on behind it.
  api.Call<v1::WaitForAnalysisResponse>(v1::WaitForAnalysisRequest(),
                                        absl::Seconds(5))
      .IgnoreError();
  return absl::OkStatus();
}

// The address is relative, as a proxy may serve the pages under any path.
runtime::HttpResponse BackToPage(const runtime::HttpRequest& request,
                                 const char* anchor,
                                 const std::string& cookie) {
  std::string query;
  for (const auto& [name, value] : request.query)
    query += report::QueryPart(report::EscapeUrlPart(name), value);
  runtime::HttpResponse response{
      .status = 303,
      .content_type = "text/plain",
      .headers = {{"Location", absl::StrCat(".", request.path, "?",
                                            query.substr(1), "#", anchor)}}};
  if (!cookie.empty()) response.headers.emplace_back("Set-Cookie", cookie);
  return response;
}

}  // namespace

html::PostedForm ReadPostedForm(const web::Fields& fields) {
  html::PostedForm form;
  for (const auto& [name, value] : fields)
    form.fields.emplace(name, std::string(absl::StripAsciiWhitespace(value)));
  return form;
}

absl::StatusOr<runtime::HttpResponse> SubmitForm(
    runtime::Runtime& runtime, const runtime::HttpRequest& request,
    const html::PostedForm& form) {
  RETURN_IF_ERROR(CheckQueryText(request));
  const std::string project = QueryText(request, "project");
  if (project.empty()) return DamagedForm();
  for (const auto& [name, value] : form.fields) {
    if (!model::IsStorableText(value)) {
      return absl::InvalidArgumentError(absl::StrCat(
          "The field ", model::Quote(name), " is not UTF-8 text. Retype it."));
    }
  }
  const std::string kind = form["form"];
  if (kind == html::kSignOutForm)
    return BackToPage(request, "top", SignOut(request, project));
  if (kind == html::kSignInForm) {
    ASSIGN_OR_RETURN(const std::string cookie,
                     SignIn(runtime, request, project, form["token"]));
    return BackToPage(request, "top", cookie);
  }
  html::Viewer viewer;
  ASSIGN_OR_RETURN(const std::string token,
                   IdentifyViewer(runtime, request, project, viewer));
  // The API checks this too, but advises as on a command line.
  if (!viewer.may_triage) {
    return absl::PermissionDeniedError(
        "This needs a token with triage rights in this project. Sign in with "
        "one.");
  }
  ASSIGN_OR_RETURN(client::Client api, runtime.ClientFor(project, token));
  const bool decides = kind == html::kDecisionForm;
  if (!decides && kind != html::kExclusionForm &&
      kind != html::kRestorationForm)
    return DamagedForm();
  RETURN_IF_ERROR(decides ? SubmitDecision(api, form)
                          : SubmitExclusion(api, form));
  return BackToPage(
      request, decides ? "top" : "runs",
      form["author"].empty() ? "" : RememberAuthor(request, form["author"]));
}

std::string DescribeFormError(const absl::Status& status) {
  // The API's further lines are advice for the command line.
  std::string sentence(status.message().substr(0, status.message().find('\n')));
  if (!sentence.ends_with('.')) sentence += '.';
  sentence[0] = absl::ascii_toupper(sentence[0]);
  return sentence;
}

}  // namespace benchwatch::pages
