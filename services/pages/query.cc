#include "services/pages/query.h"

#include <limits>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "core/html/pages/project_page.h"
#include "core/model/normal_names.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"

namespace benchwatch::pages {

absl::Status CheckQueryText(const runtime::HttpRequest& request) {
  for (const auto& [name, value] : request.query) {
    if (!model::IsStorableText(value)) {
      return absl::InvalidArgumentError(absl::StrCat(
          "The value of ", model::Quote(name),
          " is not UTF-8 text. Percent-encode it as UTF-8, with no NUL."));
    }
  }
  return absl::OkStatus();
}

std::string QueryText(const runtime::HttpRequest& request,
                      const std::string& name) {
  const auto found = request.query.find(name);
  return found == request.query.end() ? "" : found->second;
}

absl::StatusOr<int64_t> QueryNumber(const runtime::HttpRequest& request,
                                    const std::string& name, int64_t most) {
  const std::string text = QueryText(request, name);
  int64_t number = 0;
  if (text.empty() ||
      (absl::SimpleAtoi(text, &number) && number > 0 && number <= most)) {
    return number;
  }
  return absl::InvalidArgumentError(
      absl::StrCat("The value of ", name, " is ", model::Quote(text),
                   ". Give a whole number from 1 to ", most, "."));
}

absl::StatusOr<int64_t> QueryId(const runtime::HttpRequest& request,
                                absl::string_view what) {
  ASSIGN_OR_RETURN(
      const int64_t id,
      QueryNumber(request, "id", std::numeric_limits<int64_t>::max()));
  if (id != 0) return id;
  return absl::InvalidArgumentError(
      absl::StrCat("Choose ", what, ": add id=NUMBER to the address."));
}

absl::StatusOr<ProjectQuery> ReadProjectQuery(
    const runtime::HttpRequest& request) {
  ProjectQuery query{.find = QueryText(request, "find"),
                     .page_token = QueryText(request, "page")};
  absl::StripAsciiWhitespace(&query.find);
  html::QueueView& view = query.view;
  view.assignee = QueryText(request, "assignee");
  const std::string state = QueryText(request, "state");
  view.only_pull_requests = state == html::kPullRequestList;
  for (const html::ListedIncidents& listed : html::kIncidentLists) {
    if (state == listed.word) view.list = &listed;
  }
  if (!state.empty() && view.list == nullptr && !view.only_pull_requests) {
    return absl::InvalidArgumentError(
        absl::StrCat("The state ", model::Quote(state),
                     " is unknown. Choose open, undecided, decided, "
                     "provisional, recovered or pull-requests."));
  }
  const std::string sort = QueryText(request, "sort");
  for (const html::OrderChoice& choice : html::kOrderChoices) {
    if (sort == choice.word) view.order = &choice;
  }
  if (sort.empty() || view.order != nullptr) return query;
  return absl::InvalidArgumentError(
      absl::StrCat("The order ", model::Quote(sort),
                   " is unknown. Choose size, age, newest or assignee."));
}

absl::StatusOr<v1::Series> ReadSeriesQuery(
    const runtime::HttpRequest& request) {
  v1::Series series;
  series.set_benchmark(QueryText(request, "benchmark"));
  if (series.benchmark().empty()) {
    return absl::InvalidArgumentError(
        "Choose a benchmark: add benchmark=NAME to the address.");
  }
  series.set_suite(QueryText(request, "suite"));
  series.set_metric(QueryText(request, "metric"));
  series.set_unit(QueryText(request, "unit"));
  series.set_environment(QueryText(request, "environment"));
  for (const auto& [name, pair] : request.query) {
    if (name != "param" || pair.empty()) continue;
    const size_t equals = pair.find('=');
    if (equals == std::string::npos) {
      return absl::InvalidArgumentError(
          absl::StrCat("The parameter ", model::Quote(pair),
                       " has no value. Write it as param=KEY=VALUE."));
    }
    (*series.mutable_parameters())[pair.substr(0, equals)] =
        pair.substr(equals + 1);
  }
  model::NormalizeNames(&series);
  return series;
}

absl::StatusOr<v1::CompareRequest> ReadComparisonQuery(
    const runtime::HttpRequest& request) {
  ASSIGN_OR_RETURN(const int64_t pull_request,
                   QueryNumber(request, "pr", std::numeric_limits<int>::max()));
  ASSIGN_OR_RETURN(
      const int64_t run,
      QueryNumber(request, "run", std::numeric_limits<int64_t>::max()));
  // A form's text may have been pasted with spaces around it.
  const auto typed = [&request](const char* name) {
    return std::string(absl::StripAsciiWhitespace(QueryText(request, name)));
  };
  const std::string head = typed("head");
  if ((run > 0) == (pull_request > 0 || !head.empty())) {
    return absl::InvalidArgumentError(
        "Choose one thing to compare: a pull request (pr=NUMBER), a commit "
        "(head=REV) or a run (run=ID).");
  }
  v1::CompareRequest compare;
  if (run > 0) {
    compare.set_run_id(run);
  } else if (pull_request > 0) {
    compare.set_pull_request(static_cast<int>(pull_request));
    compare.set_pull_request_head(head);
  } else {
    compare.set_head_revision(head);
  }
  compare.set_base_revision(typed("base"));
  compare.set_suite(QueryText(request, "suite"));
  compare.set_environment(QueryText(request, "environment"));
  return compare;
}

}  // namespace benchwatch::pages
