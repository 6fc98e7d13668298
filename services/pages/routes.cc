#include "services/pages/routes.h"

#include <openssl/sha.h>

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "api/pages/api_source.h"
#include "core/html/forms.h"
#include "core/html/layout.h"
#include "core/html/pages/compare_form.h"
#include "core/html/pages/comparison_page.h"
#include "core/html/pages/incident_page.h"
#include "core/html/style.h"
#include "core/model/keep_if.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/validate.h"
#include "core/pages/commit_loader.h"
#include "core/pages/loader.h"
#include "core/report/links.h"
#include "services/pages/badge_route.h"
#include "services/pages/forms.h"
#include "services/pages/query.h"
#include "services/pages/run_pages.h"
#include "services/pages/series_pages.h"
#include "services/pages/session.h"

namespace benchwatch::pages {
namespace {

using runtime::HttpRequest;
// A page's HTML.
using Answer = absl::StatusOr<std::string>;
using PageMaker = Answer (*)(const HttpRequest&, const html::Site&, ApiSource&);

constexpr absl::Duration kTimeForAPage = absl::Seconds(30);

Answer AnswerProjects(const HttpRequest& request, const html::Site& /*site*/,
                      ApiSource& source) {
  const bool signed_in = !request.token.empty();
  // A browser sends a password only after it was refused without one.
  if (!signed_in && !QueryText(request, "sign_in").empty())
    return absl::UnauthenticatedError("No token was given.");
  v1::ListProjectsRequest page;
  page.set_page_token(QueryText(request, "page"));
  ASSIGN_OR_RETURN(const auto list,
                   source.Call<v1::ListProjectsResponse>(page));
  return html::ProjectsPage(list, signed_in);
}

absl::Status AddPullRequests(ApiSource& source, int limit,
                             const std::string& page_token,
                             html::Queue& queue) {
  v1::ListPullRequestsRequest request;
  request.set_page_size(limit);
  request.set_page_token(page_token);
  ASSIGN_OR_RETURN(queue.pull_requests,
                   source.Call<v1::ListPullRequestsResponse>(request));
  return absl::OkStatus();
}

// The parts of a project's first page that no report file has.
absl::Status AddServedParts(ApiSource& source, html::Overview& overview) {
  constexpr int kBranches = 12;
  constexpr int kRecentRows = 8;
  v1::ListBranchesRequest branches;
  branches.set_page_size(kBranches);
  ASSIGN_OR_RETURN(overview.branches,
                   source.Call<v1::ListBranchesResponse>(branches));
  v1::ListRunsRequest runs;
  runs.set_page_size(kRecentRows);
  ASSIGN_OR_RETURN(overview.runs, source.Call<v1::ListRunsResponse>(runs));
  if (overview.lists_series) {
    ASSIGN_OR_RETURN(
        overview.queue.newest_runs,
        source.Call<v1::JudgeNewestRunsResponse>(v1::JudgeNewestRunsRequest()));
  }
  return AddPullRequests(source, kRecentRows, "", overview.queue);
}

// The newest runs of `commit`, which for a pull request is one of its heads.
absl::StatusOr<model::Runs> LoadRunsOf(ApiSource& source,
                                       const std::string& commit,
                                       int pull_request) {
  constexpr int kMostRuns = 50;
  if (commit.empty()) return model::Runs();
  v1::ListRunsRequest request;
  request.set_page_size(kMostRuns);
  request.set_pull_request(pull_request);
  // CI may have measured a merge of the head.
  if (pull_request == 0) request.set_commit(commit);
  auto list = source.Call<v1::ListRunsResponse>(request);
  if (absl::IsNotFound(list.status())) return model::Runs();
  RETURN_IF_ERROR(list.status());
  model::KeepIf(*list->mutable_runs(), [&commit](const v1::Run& run) {
    return run.commit() == commit || run.pull_request().head_commit() == commit;
  });
  return std::move(*list->mutable_runs());
}

Answer AnswerProject(const HttpRequest& request, const html::Site& site,
                     ApiSource& source) {
  ASSIGN_OR_RETURN(const ProjectQuery query, ReadProjectQuery(request));
  absl::StatusOr<html::Overview> overview = LoadProject(source, query);
  // A project may so far have only pull requests, or other branches.
  if (site.branch.empty() &&
      model::ReasonOf(overview.status()) == "BRANCH_NOT_FOUND") {
    overview = html::Overview{
        .histories = {.caveat = "The default branch has no runs yet."}};
  }
  RETURN_IF_ERROR(overview.status());
  if (!overview->partial) RETURN_IF_ERROR(AddServedParts(source, *overview));
  if (query.view.only_pull_requests) {
    constexpr int kPullRequests = 25;
    RETURN_IF_ERROR(AddPullRequests(source, kPullRequests, query.page_token,
                                    overview->queue));
  }
  ASSIGN_OR_RETURN(const html::Site described,
                   CommitLoader().Add(*overview).Load(source, site));
  return html::ProjectPage(described, *overview);
}

Answer AnswerIncident(const HttpRequest& request, const html::Site& site,
                      ApiSource& source) {
  ASSIGN_OR_RETURN(const int64_t id, QueryId(request, "an incident"));
  ASSIGN_OR_RETURN(v1::Incident incident, source.GetIncident(id));
  ASSIGN_OR_RETURN(html::IncidentDetails details,
                   LoadIncident(source, std::move(incident)));
  ASSIGN_OR_RETURN(details.runs,
                   LoadRunsOf(source, details.incident.commit(), 0));
  ASSIGN_OR_RETURN(const html::Site described,
                   CommitLoader().Add(details.incident).Load(source, site));
  return html::IncidentPage(described, details);
}

Answer AnswerCompareForm(const HttpRequest& /*request*/, const html::Site& site,
                         ApiSource& source) {
  ASSIGN_OR_RETURN(const auto branches, source.Call<v1::ListBranchesResponse>(
                                            v1::ListBranchesRequest()));
  return html::CompareFormPage(site, branches);
}

Answer AnswerComparison(const HttpRequest& request, const html::Site& site,
                        ApiSource& source) {
  constexpr size_t kMostRows = 500;
  ASSIGN_OR_RETURN(v1::CompareRequest question, ReadComparisonQuery(request));
  html::ServedComparison served{.whole = question.has_pull_request() &&
                                         question.base_revision().empty() &&
                                         question.environment().empty()};
  ASSIGN_OR_RETURN(const v1::Comparison comparison,
                   source.Compare(std::move(question)));
  ASSIGN_OR_RETURN(served.runs, LoadRunsOf(source, comparison.head_commit(),
                                           comparison.pull_request()));
  ASSIGN_OR_RETURN(html::Site described,
                   CommitLoader().Add(comparison).Load(source, site));
  return html::ComparisonPage(std::move(described), comparison, kMostRows,
                              served);
}

// `viewer` comes with a refused form, if there is one, and gets the rest.
Answer MakePage(runtime::Runtime& runtime, const HttpRequest& request,
                PageMaker maker, html::Viewer& viewer) {
  RETURN_IF_ERROR(CheckQueryText(request));
  // A client needs a project, even for the one call that has none.
  html::Site site{.project = maker == AnswerProjects
                                 ? "any"
                                 : QueryText(request, "project"),
                  .branch = QueryText(request, "branch"),
                  .served = true};
  if (site.project.empty()) {
    return absl::InvalidArgumentError(
        "Choose a project: add project=NAME to the address.");
  }
  ASSIGN_OR_RETURN(
      const std::string token,
      IdentifyViewer(runtime, request,
                     maker == AnswerProjects ? "" : site.project, viewer));
  site.viewer = viewer;
  // The viewer's token, so that a page shows only what the API would tell them.
  ASSIGN_OR_RETURN(client::Client api, runtime.ClientFor(site.project, token));
  ApiSource source(api, site.branch, kTimeForAPage);
  if (maker != AnswerProjects) site.forge = source.LocateRepository();
  return maker(request, site, source);
}

struct ErrorText {
  const char* title;
  const char* remedy;
};

ErrorText DescribeHttpError(int status) {
  switch (status) {
    case 400:
      return {"The address has a mistake",
              "Correct it, or follow the links from the list of projects."};
    case 401:
      return {"This page needs a token",
              "Reload the page, and give a token of the project as the "
              "password, with any user name."};
    case 403:
      return {"Your token may not read this page",
              "Ask the project's admin for a token with read rights."};
    case 404:
      return {"Not found",
              "Check the spelling, or look for it on the project's page."};
    default:
      return {"The server cannot show this page now",
              "Try again in a minute. If it keeps failing, tell the server's "
              "operator."};
  }
}

// Only the message's first line is shown. The API's further lines are advice
// for the command line.
std::string ErrorPage(const HttpRequest& request, int status,
                      const absl::Status& error) {
  const ErrorText text = DescribeHttpError(status);
  html::Site site{.served = true};
  for (auto depth = std::ranges::count(request.path, '/'); depth > 1; --depth)
    site.root += "../";
  html::Html ways = html::Chip(site.root, "All projects", false);
  const std::string project = QueryText(request, "project");
  if ((status == 400 || status == 404) &&
      model::ValidateProjectName(project).ok() &&
      model::ReasonOf(error) != "PROJECT_NOT_FOUND") {
    ways += html::Chip(site.root + report::ProjectLink(project, ""),
                       "The project " + project, false);
  }
  const absl::string_view message = error.message();
  return html::Document(
      site, text.title,
      {html::Heading(text.title, message.substr(0, message.find('\n'))),
       html::Box("p", "", text.remedy), html::Box("nav", "chips", ways)});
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

runtime::HttpResponse PageResponse(int status, std::string page) {
  static const auto* const policy = new std::string(ContentSecurityPolicy());
  // With no referrer at all, a browser would hide the origin of a form.
  return {.status = status,
          .content_type = "text/html; charset=utf-8",
          .body = std::move(page),
          .headers = {{"Content-Security-Policy", *policy},
                      {"Cache-Control", "private, no-cache"},
                      {"Referrer-Policy", "same-origin"}}};
}

runtime::HttpResponse ShowPage(runtime::Runtime& runtime,
                               const HttpRequest& request, PageMaker maker) {
  html::Viewer viewer;
  Answer page = MakePage(runtime, request, maker, viewer);
  if (page.ok()) return PageResponse(200, *std::move(page));
  const int status = runtime::HttpStatusOf(page.status());
  return PageResponse(status, ErrorPage(request, status, page.status()));
}

runtime::HttpResponse ShowUnknownAddress(const HttpRequest& request) {
  return PageResponse(
      404,
      ErrorPage(request, 404,
                absl::NotFoundError(absl::StrCat(
                    "There is no page at ", model::Quote(request.path), "."))));
}

// A refused form gets its page again, with the reason and what was typed.
runtime::HttpResponse AnswerForm(runtime::Runtime& runtime,
                                 const HttpRequest& request, PageMaker maker,
                                 const web::Fields& fields) {
  html::Viewer viewer{.refused = ReadPostedForm(fields)};
  auto redirect = SubmitForm(runtime, request, viewer.refused);
  if (redirect.ok()) return *std::move(redirect);
  viewer.refusal = DescribeFormError(redirect.status());
  Answer page = MakePage(runtime, request, maker, viewer);
  if (!page.ok()) {
    page = html::RefusalPage(
        {.project = QueryText(request, "project"), .viewer = viewer});
  }
  // 401 would ask for a password, where the page asks for a token.
  return PageResponse(absl::IsUnauthenticated(redirect.status())
                          ? 403
                          : runtime::HttpStatusOf(redirect.status()),
                      *std::move(page));
}

runtime::HttpRoute MakeRoute(runtime::Runtime& runtime, const char* path,
                             PageMaker maker) {
  runtime::HttpRoute route{path, [&runtime, maker](const HttpRequest& request) {
                             return ShowPage(runtime, request, maker);
                           }};
  if (maker == AnswerProjects) return route;
  route.form_handler = [&runtime, maker](const HttpRequest& request,
                                         const web::Fields& fields) {
    return AnswerForm(runtime, request, maker, fields);
  };
  return route;
}

}  // namespace

std::vector<runtime::HttpRoute> MakeRoutes(runtime::Runtime& runtime) {
  return {{"", ShowUnknownAddress},
          MakeRoute(runtime, "/", AnswerProjects),
          MakeRoute(runtime, "/project", AnswerProject),
          MakeRoute(runtime, "/incident", AnswerIncident),
          MakeRoute(runtime, "/compare", AnswerCompareForm),
          MakeBadgeRoute(runtime),
          MakeRoute(runtime, "/series", AnswerSeries),
          MakeRoute(runtime, "/sweep", AnswerSweep),
          MakeRoute(runtime, "/run", AnswerRun),
          MakeRoute(runtime, "/commits", AnswerCommits),
          MakeRoute(runtime, "/comparison", AnswerComparison)};
}

}  // namespace benchwatch::pages
