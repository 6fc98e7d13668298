#include "services/http_api/csv_routes.h"

#include <ostream>
#include <streambuf>
#include <string>

#include "absl/strings/str_cat.h"
#include "api/client/archive.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "core/report/runs_csv.h"
#include "services/http_api/parameters.h"

namespace benchwatch::http_api {
namespace {

constexpr char kCsv[] = "text/csv; charset=utf-8";
// What a CSV counts as for the rate limit, however many calls it takes.
constexpr int kRequestsForACsv = 10;

struct HistoryParameters {
  void AddFlags(Flags& flags) {
    AddProjectFlag(flags, &project);
    flags.AddText("--benchmark NAME",
                  "Only this benchmark; if none has that name, those whose "
                  "names contain it.",
                  request.mutable_benchmark());
    flags.AddText("--branch NAME", "Instead of the default branch.",
                  request.mutable_branch());
    flags.AddText("--environment NAME", "Only this environment.",
                  request.mutable_environment());
    flags.AddText("--suite NAME", "Only this suite.", request.mutable_suite());
    flags.AddText("--metric NAME", "Only this metric.",
                  request.mutable_metric());
    flags.AddPairs("--param KEY=VALUE", "Only this variant. Repeatable.",
                   &variant);
    flags.AddNumber("--limit N",
                    "Only the newest N commits; 10,000 by default and at most.",
                    1, &limit);
  }

  std::string project;
  v1::ListHistoriesRequest request;
  KeyValues variant;
  int limit = 10'000;
};

struct RunsParameters {
  void AddFlags(Flags& flags) { AddProjectFlag(flags, &project); }

  std::string project;
};

// Adds the texts that are written to it to the call's answer.
class CsvAnswerBuffer : public std::streambuf {
 public:
  explicit CsvAnswerBuffer(Call& call) : call_(call) {}

 protected:
  std::streamsize xsputn(const char* text, std::streamsize size) override {
    return call_.Append(kCsv, absl::string_view(text, size)).ok() ? size : 0;
  }

 private:
  Call& call_;
};

template <typename Parameters>
absl::StatusOr<client::Client> BeginCsv(Call& call, Parameters& given) {
  RETURN_IF_ERROR(call.Admit(kRequestsForACsv));
  Flags flags;
  given.AddFlags(flags);
  RETURN_IF_ERROR(ReadParameters(call.request(), flags));
  RETURN_IF_ERROR(EnterProject(call, v1::RIGHT_READ, given.project));
  return call.Connect(given.project);
}

absl::StatusOr<runtime::HttpResponse> ServeHistoryCsv(Call& call) {
  constexpr int kLargestPage = 1000;
  HistoryParameters given;
  ASSIGN_OR_RETURN(client::Client api, BeginCsv(call, given));
  v1::ListHistoriesRequest& request = given.request;
  for (const auto& [key, value] : given.variant) {
    request.add_parameters(absl::StrCat(key, "=", value));
  }
  request.set_point_limit(given.limit);
  request.set_page_size(kLargestPage);
  RETURN_IF_ERROR(call.Append(kCsv, report::HistoryCsvHeading()));
  bool found = false;
  do {
    ASSIGN_OR_RETURN(const auto page,
                     api.Call<v1::ListHistoriesResponse>(request));
    for (const v1::Series& series : page.series()) {
      found = true;
      RETURN_IF_ERROR(call.Append(kCsv, report::HistoryCsvLines(series)));
    }
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  if (found) return call.Rest();
  return model::WithReason(
      absl::NotFoundError("no series matches; leave out all parameters but "
                          "project to see those that exist"),
      "SERIES_NOT_FOUND");
}

absl::StatusOr<runtime::HttpResponse> ServeRunsCsv(Call& call) {
  RunsParameters given;
  ASSIGN_OR_RETURN(client::Client api, BeginCsv(call, given));
  CsvAnswerBuffer buffer(call);
  std::ostream out(&buffer);
  RETURN_IF_ERROR(client::ExportCsv(api, out));
  return call.Rest();
}

}  // namespace

Route HistoryCsvRoute() {
  return {
      .method = "GET",
      .path = "/api/v1/history.csv",
      .serve = ServeHistoryCsv,
      .name = "GetHistoryCsv",
      .description =
          "A line for each series and commit of one branch, each series from "
          "its oldest commit. Needs read rights.",
      .parameters = DescribeParameters<HistoryParameters>()};
}

Route RunsCsvRoute() {
  return {
      .method = "GET",
      .path = "/api/v1/runs.csv",
      .serve = ServeRunsCsv,
      .name = "GetRunsCsv",
      .description =
          "A line for each measurement of every run, as `benchwatch export` "
          "writes them. Needs read rights.",
      .parameters = DescribeParameters<RunsParameters>()};
}

}  // namespace benchwatch::http_api
