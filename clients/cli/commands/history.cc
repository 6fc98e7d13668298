#include "core/report/history.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "api/client/client.h"
#include "clients/cli/commands.h"
#include "clients/cli/files/input.h"
#include "clients/cli/flags/policy_flag.h"
#include "clients/cli/flags/selection.h"
#include "clients/cli/keep_until_exit.h"
#include "clients/cli/session.h"
#include "clients/cli/terminal/spelling.h"
#include "core/model/keep_if.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/unicode.h"
#include "core/policy/warnings.h"
#include "core/query/detect.h"
#include "core/query/file_store.h"
#include "core/query/histories.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::cli {
namespace {

using Histories = v1::ListHistoriesResponse;
using SeriesList = google::protobuf::RepeatedPtrField<v1::Series>;
using Findings = google::protobuf::RepeatedPtrField<v1::Finding>;

// The most that a server gives.
constexpr int kMostPoints = 10'000;
// A text draws no more unless it is asked to, as a page does.
constexpr int kUsualPoints = 1000;
// More matches than this are listed, and not drawn.
constexpr int kMostCharts = 4;

std::vector<std::string> DistinctBenchmarks(const SeriesList& list) {
  std::set<std::string> names;
  for (const v1::Series& series : list) names.insert(series.benchmark());
  return {names.begin(), names.end()};
}

absl::Status NoSuchSeries(const std::string& name, const SeriesList& all) {
  constexpr size_t kMostCandidates = 10;
  std::vector<std::string> names = DistinctBenchmarks(all);
  std::string message = absl::StrCat("no series matches ", model::Quote(name));
  if (names.empty()) {
    return absl::NotFoundError(message +
                               ", as there are none\nCheck the project or the "
                               "files, and any --branch or --environment.");
  }
  absl::StrAppend(&message, names.size() > kMostCandidates
                                ? "\nThe nearest names are:"
                                : "\nThe benchmarks are:");
  for (const std::string& near :
       NearestNames(name, std::move(names), kMostCandidates)) {
    absl::StrAppend(&message, "\n  ",
                    report::Text(near).Render(/*color=*/false));
  }
  return absl::NotFoundError(message);
}

class HistoryCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "history",
        .summary = "Draw a benchmark's history, with its findings marked",
        .usages = {"[NAME]", "NAME FILE..."},
        .description =
            "NAME is a benchmark or any part of its name; where it matches "
            "many series, they are listed. With files or a folder of saved "
            "runs it needs no server.",
        .examples = {{"List the series on the server", "history"},
                     {"One benchmark's last 100 commits",
                      "history BM_Sort --param size=1024 --limit 100"},
                     {"From a file", "history BM_Sort history.csv --unit s"}}};
  }

  void AddFlags(Flags& flags) override {
    flags.StartGroup("Choosing series");
    flags.AddText("--branch NAME", "Instead of the default branch.", &branch_);
    flags.AddText("--environment NAME", "Only this environment.",
                  &environment_);
    flags.AddText("--suite NAME", "Only this suite.", &suite_);
    flags.AddText("--metric NAME", "Only this metric.", &metric_);
    flags.AddPairs("--param KEY=VALUE", "Only this variant. Repeatable.",
                   &parameters_);
    flags.AddNumber("--limit N",
                    "Only the newest N commits. A chart has 1,000 by default, "
                    "and a server gives 10,000 at most.",
                    1, &limit_);
    flags.AddSwitch("--all", "Draw every commit, and list every row.", &all_);
    AddInputFlags(flags, &input_);
    AddRepoFlag(flags, &repo_);
    policy_.AddTo(flags);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    if (!arguments.empty()) name_ = model::ToNfc(arguments[0]);
    const bool bounded =
        session.output() == Output::kText && !all_ && limit_ == 0;
    // One more tells whether there are older ones.
    if (bounded) limit_ = kUsualPoints + 1;
    RETURN_IF_ERROR(
        arguments.size() > 1
            ? ReadFiles({arguments.begin() + 1, arguments.end()}, session)
            : AskServer(session));
    if (bounded) has_older_ = KeepNewest(kUsualPoints);
    session.Answer(histories_, [this](report::Page& page) { Render(page); });
    return kExitOk;
  }

 private:
  absl::Status ReadFiles(const Arguments& files, Session& session) {
    ASSIGN_OR_RETURN(const v1::Policy rules, policy_.Read());
    ASSIGN_OR_RETURN(const v1::Results history,
                     ReadHistory(files, input_, session.console(), repo_));
    session.console().WarnOfEach(
        policy::FindUnusedRules(rules, {&history.runs()}));
    query::FileStore store(history.runs(), rules);
    v1::ListHistoriesRequest request;
    request.set_branch(branch_);
    RETURN_IF_ERROR(
        query::ListHistories(store, request, {}, histories_).status());
    RETURN_IF_ERROR(Choose(*histories_.mutable_series()));
    if (limit_ > 0) KeepNewest(limit_);
    if (session.output() == Output::kText && !SeriesToDraw().empty()) {
      session.console().ShowProgress("Looking for changes");
      ASSIGN_OR_RETURN(const v1::Detection detection,
                       query::Detect(store, branch_));
      findings_ = detection.changes();
    }
    return absl::OkStatus();
  }

  // True if some series had more points than that.
  bool KeepNewest(int count) {
    bool cut = false;
    for (v1::Series& series : *histories_.mutable_series()) {
      if (series.points_size() <= count) continue;
      series.mutable_points()->DeleteSubrange(0, series.points_size() - count);
      cut = true;
    }
    return cut;
  }

  absl::Status AskServer(Session& session) {
    RETURN_IF_ERROR(policy_.RefuseWithServer());
    ASSIGN_OR_RETURN(client::Client server, session.Connect());
    session.console().ShowProgress("Fetching the history");
    const bool is_text = session.output() == Output::kText;
    const int points = name_.empty() && is_text ? report::kTrendPoints
                       : limit_ > 0             ? std::min(limit_, kMostPoints)
                                                : kMostPoints;
    ASSIGN_OR_RETURN(histories_, Fetch(server, name_, points));
    if (histories_.series().empty() && !name_.empty()) {
      // The server matches benchmarks alone, and not whole names.
      ASSIGN_OR_RETURN(Histories catalog, Fetch(server, "", 1));
      RETURN_IF_ERROR(Choose(*catalog.mutable_series()));
      for (const std::string& benchmark :
           DistinctBenchmarks(catalog.series())) {
        ASSIGN_OR_RETURN(const Histories part,
                         Fetch(server, benchmark, points));
        histories_.MergeFrom(part);
      }
    }
    RETURN_IF_ERROR(Choose(*histories_.mutable_series()));
    if (is_text) FetchFindings(server, session.console());
    return absl::OkStatus();
  }

  absl::StatusOr<Histories> Fetch(client::Client& server,
                                  const std::string& benchmark,
                                  int points) const {
    v1::ListHistoriesRequest request;
    request.set_benchmark(benchmark);
    request.set_branch(branch_);
    request.set_point_limit(points);
    return server.ListHistories(request);
  }

  // The points are worth showing even where the findings cannot be had.
  void FetchFindings(client::Client& server, Console& console) {
    std::set<std::string> benchmarks;
    for (const v1::Series* series : SeriesToDraw())
      benchmarks.insert(series->benchmark());
    for (const std::string& benchmark : benchmarks) {
      v1::ListFindingsRequest request;
      request.set_benchmark(benchmark);
      request.set_branch(branch_);
      const auto list = server.ListFindings(request, client::Client::kAll);
      if (!list.ok()) {
        console.Warn(
            absl::StrCat("could not load the findings, so none is marked: ",
                         list.status().message()));
        return;
      }
      findings_.MergeFrom(list->findings());
    }
  }

  bool PassesFlags(const v1::Series& series) const {
    const auto agrees = [](const std::string& flag, const std::string& fact) {
      return flag.empty() || flag == fact;
    };
    return agrees(environment_, series.environment()) &&
           agrees(suite_, series.suite()) && agrees(metric_, series.metric()) &&
           std::ranges::all_of(parameters_, [&series](const auto& pair) {
             const auto found = series.parameters().find(pair.first);
             return found != series.parameters().end() &&
                    found->second == pair.second;
           });
  }

  // Keeps what the name and the flags ask for; it is an error if that is
  // nothing.
  absl::Status Choose(SeriesList& list) const {
    const model::NameMatcher matches(name_, list);
    if (std::ranges::none_of(list, matches)) return NoSuchSeries(name_, list);
    model::KeepIf(list, matches);
    const int named = list.size();
    model::KeepIf(
        list, [this](const v1::Series& series) { return PassesFlags(series); });
    if (!list.empty()) return absl::OkStatus();
    return absl::NotFoundError(
        absl::StrCat("none of the ", named,
                     " series with that name fits the flags\nLeave the flags "
                     "out to see all series with that name."));
  }

  // Empty if the series are to be listed. Those that gate come first.
  std::vector<const v1::Series*> SeriesToDraw() const {
    std::vector<const v1::Series*> drawn;
    if (name_.empty()) return drawn;
    for (const bool auxiliary : {false, true}) {
      if (!drawn.empty()) break;
      for (const v1::Series& series : histories_.series()) {
        if (series.auxiliary() == auxiliary && !series.points().empty())
          drawn.push_back(&series);
      }
    }
    if (drawn.size() > kMostCharts) drawn.clear();
    return drawn;
  }

  void Render(report::Page& page) const {
    const std::vector<const v1::Series*> drawn = SeriesToDraw();
    for (const v1::Series* series : drawn) {
      page.AddGap();
      report::RenderHistory(*series, findings_, all_, page);
    }
    std::vector<const v1::Series*> rest;
    for (const v1::Series& series : histories_.series()) {
      if (std::ranges::count(drawn, &series) == 0) rest.push_back(&series);
    }
    if (!rest.empty()) RenderCandidates(rest, !drawn.empty(), page);
    if (has_older_ && !drawn.empty()) {
      page.AddGap();
      page.AddParagraph(
          {absl::StrCat("These are the newest ",
                        report::FormatInteger(kUsualPoints),
                        " commits. For older ones, give --limit or --all."),
           report::Tone::kFaint});
    }
    if (histories_.order_approximate() && !drawn.empty()) {
      page.AddGap();
      page.AddParagraph(
          {"Where the commits' parents are unknown, they are ordered by time.",
           report::Tone::kFaint});
    }
  }

  void RenderCandidates(absl::Span<const v1::Series* const> list,
                        bool are_others, report::Page& page) const {
    page.AddGap();
    page.AddParagraph(
        {absl::StrCat(
             report::FormatInteger(list.size()), are_others ? " other" : "",
             " series", name_.empty() ? "" : " for " + model::Quote(name_),
             histories_.branch().empty() ? "" : " on ", histories_.branch()),
         report::Tone::kStrong});
    report::RenderSeriesList(list, all_, page);
    page.AddParagraph(
        {"To draw one, give its name, and --param, --metric or --environment.",
         report::Tone::kFaint});
  }

  formats::ReadOptions input_;
  std::string repo_;
  PolicyFlag policy_;
  std::string name_;
  std::string branch_;
  std::string environment_;
  std::string suite_;
  std::string metric_;
  KeyValues parameters_;
  int limit_ = 0;
  bool all_ = false;

  Histories& histories_ = KeepUntilExit<Histories>();
  bool has_older_ = false;
  Findings findings_;
};

}  // namespace

std::unique_ptr<Command> MakeHistoryCommand() {
  return std::make_unique<HistoryCommand>();
}

}  // namespace benchwatch::cli
