#include "services/pages/routes.h"

#include <openssl/sha.h>

#include <limits>
#include <string>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "clients/pages/gatherer.h"
#include "core/html/layout.h"
#include "core/html/pages/comparison_page.h"
#include "core/html/pages/incident_page.h"
#include "core/html/style.h"
#include "core/model/status_macros.h"
#include "services/pages/query.h"

namespace benchwatch::pages {
namespace {

using runtime::HttpRequest;
using Answer = absl::StatusOr<std::string>;
using PageMaker = Answer (*)(const HttpRequest&, const html::Site&, Gatherer&);

constexpr absl::Duration kTimeForAPage = absl::Seconds(30);
// For the rate limit, in place of the calls that it makes.
constexpr int kRequestsForAPage = 10;

Answer AnswerProjects(const HttpRequest& request, const html::Site& /*site*/,
                      Gatherer& gatherer) {
  const bool signed_in = !request.token.empty();
  // A browser sends a password only after it was refused without one.
  if (!signed_in && !QueryText(request, "sign_in").empty())
    return absl::UnauthenticatedError("no token was given");
  ASSIGN_OR_RETURN(const auto list,
                   gatherer.Projects(QueryText(request, "page")));
  return html::ProjectsPage(list, signed_in);
}

Answer AnswerProject(const HttpRequest& request, const html::Site& site,
                     Gatherer& gatherer) {
  ASSIGN_OR_RETURN(const ProjectQuery query, ReadProjectQuery(request));
  ASSIGN_OR_RETURN(const html::Overview overview, gatherer.Project(query));
  return html::ProjectPage(site, overview);
}

Answer AnswerIncident(const HttpRequest& request, const html::Site& site,
                      Gatherer& gatherer) {
  ASSIGN_OR_RETURN(
      const int64_t id,
      QueryNumber(request, "id", std::numeric_limits<int64_t>::max()));
  if (id == 0) return absl::InvalidArgumentError("the address names no id");
  ASSIGN_OR_RETURN(const html::IncidentDetails details, gatherer.Incident(id));
  return html::IncidentPage(site, details);
}

Answer AnswerSeries(const HttpRequest& request, const html::Site& site,
                    Gatherer& gatherer) {
  ASSIGN_OR_RETURN(const v1::Series wanted, ReadSeriesQuery(request));
  ASSIGN_OR_RETURN(const int64_t commits,
                   QueryNumber(request, "commits", html::kMostCommits));
  ASSIGN_OR_RETURN(
      const html::Histories histories,
      gatherer.Series(wanted, commits > 0 ? static_cast<int>(commits)
                                          : html::kDefaultCommits));
  return html::SeriesPage(site, histories);
}

Answer AnswerComparison(const HttpRequest& request, const html::Site& site,
                        Gatherer& gatherer) {
  constexpr size_t kMostRows = 500;
  ASSIGN_OR_RETURN(v1::CompareRequest question, ReadComparisonQuery(request));
  ASSIGN_OR_RETURN(const v1::Comparison comparison,
                   gatherer.Comparison(std::move(question)));
  return html::ComparisonPage(site, comparison, kMostRows);
}

Answer MakePage(runtime::Runtime& runtime, const HttpRequest& request,
                PageMaker maker) {
  RETURN_IF_ERROR(CheckQueryText(request));
  // A client needs a project, even for the one call that has none.
  const html::Site site{.project = maker == AnswerProjects
                                       ? "any"
                                       : QueryText(request, "project"),
                        .branch = QueryText(request, "branch"),
                        .served = true};
  if (site.project.empty())
    return absl::InvalidArgumentError("the address names no project");
  RETURN_IF_ERROR(
      runtime.authorizer.Admit(request.token, request.origin, kRequestsForAPage)
          .status());
  ASSIGN_OR_RETURN(client::Client api,
                   runtime.ClientFor(site.project, request.token));
  Gatherer gatherer(api, site.branch, kTimeForAPage);
  return maker(request, site, gatherer);
}

std::string ErrorPage(int status, absl::string_view message) {
  const char* title = status == 400   ? "This address makes no sense"
                      : status == 401 ? "This needs a token"
                      : status == 403 ? "This token may not read it"
                      : status == 404 ? "Not found"
                                      : "The server cannot show this now";
  const char* advice =
      status == 401
          ? "Reload the page, and give a token of the project as the password, "
            "with any user name."
          : "";
  return html::Document(
      {.served = true}, title,
      {html::Heading(title, message.substr(0, message.find('\n'))),
       html::Box("p", "", advice),
       html::Box("p", "", html::Link("./", "All projects"))});
}

// Nothing may run or be fetched, and only the one style sheet applies.
std::string ContentSecurityPolicy() {
  const std::string style = html::StyleSheet().markup();
  std::string hash(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(style.data()), style.size(),
         reinterpret_cast<unsigned char*>(hash.data()));
  return absl::StrCat("default-src 'none'; style-src 'sha256-",
                      absl::Base64Escape(hash),
                      "'; img-src data:; form-action 'self'; base-uri 'none'; "
                      "frame-ancestors 'none'");
}

runtime::HttpRoute MakeRoute(runtime::Runtime& runtime, const char* path,
                             PageMaker maker) {
  const auto handler = [&runtime, maker, policy = ContentSecurityPolicy()](
                           const HttpRequest& request) {
    Answer page = MakePage(runtime, request, maker);
    const int status = page.ok() ? 200 : runtime::HttpStatusOf(page.status());
    return runtime::HttpResponse{
        .status = status,
        .content_type = "text/html; charset=utf-8",
        .body = page.ok() ? *std::move(page)
                          : ErrorPage(status, page.status().message()),
        .headers = {{"Content-Security-Policy", policy},
                    {"Cache-Control", "private, no-cache"},
                    {"Referrer-Policy", "no-referrer"}}};
  };
  return {path, handler};
}

}  // namespace

std::vector<runtime::HttpRoute> MakeRoutes(runtime::Runtime& runtime) {
  return {MakeRoute(runtime, "/", AnswerProjects),
          MakeRoute(runtime, "/project", AnswerProject),
          MakeRoute(runtime, "/incident", AnswerIncident),
          MakeRoute(runtime, "/series", AnswerSeries),
          MakeRoute(runtime, "/comparison", AnswerComparison)};
}

}  // namespace benchwatch::pages
