#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "api/client/client.h"
#include "api/pages/api_source.h"
#include "clients/cli/commands.h"
#include "clients/cli/files/input.h"
#include "clients/cli/flags/backtest_input.h"
#include "clients/cli/flags/head_flags.h"
#include "clients/cli/flags/policy_flag.h"
#include "clients/cli/flags/selection.h"
#include "clients/cli/flags/survey_input.h"
#include "clients/cli/session.h"
#include "core/html/pages/backtest_page.h"
#include "core/html/pages/comparison_page.h"
#include "core/html/pages/matrix_page.h"
#include "core/html/pages/results_page.h"
#include "core/model/status_macros.h"
#include "core/pages/commit_loader.h"
#include "core/pages/file_source.h"
#include "core/pages/loader.h"
#include "core/pages/run_commits.h"
#include "core/policy/warnings.h"
#include "core/query/compare_files.h"
#include "core/query/file_store.h"
#include "core/report/forge_links.h"
#include "core/report/numbers.h"
#include "core/report/words.h"
#include "core/survey/under_policy.h"

namespace benchwatch::cli {
namespace {

// Adds `flag`, whose values then also go to `echo`, unless that is null.
void AddFlagWithEcho(Flag flag, const decltype(Flag::store)& echo,
                     Flags& flags) {
  flag.store = [store = flag.store, echo](const std::string& value) {
    RETURN_IF_ERROR(store(value));
    return echo ? echo(value) : absl::OkStatus();
  };
  flags.Add(std::move(flag));
}

class ReportCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "report",
        .summary = "Write a report with plots as one HTML file",
        .usages = {"FILE", "BASE HEAD", "--by KEY [FILE...]",
                   "--backtest [FILE...]", "[--benchmark NAME | --incident ID]",
                   "--pr NUMBER | --head REV | --run ID [--base REV]"},
        .description =
            "With files or folders it needs no server: FILE is one result or a "
            "whole history. Without, it reports on the server's project. The "
            "file loads nothing else, and the exit status is 0 whatever it "
            "says.",
        .examples = {
            {"A history, with its incidents", "report history.csv --unit s"},
            {"Two results", "report old.json new.json --out diff.html"},
            {"Each variant's distribution", "report saved-runs/ --by runtime"},
            {"A pull request on the server", "report --pr 42"}}};
  }

  // A flag that the matrix has too is given to both.
  void AddFlags(Flags& flags) override {
    Flags own;
    AddOwnFlags(own);
    Flags matrix;
    survey_.AddFlags(matrix);
    matrix.AddText("--baseline VALUE",
                   "The variant that the others are divided by.",
                   &matrix_.baseline);
    for (const Flag& flag : own.list()) {
      const auto twin =
          std::ranges::find(matrix.list(), flag.name, &Flag::name);
      flags.StartGroup(flag.heading);
      AddFlagWithEcho(flag, twin == matrix.list().end() ? nullptr : twin->store,
                      flags);
    }
    flags.StartGroup("With --backtest");
    Flags replay;
    AddBacktestFlags(replay, &backtest_options_);
    for (const Flag& flag : replay.list()) {
      flags.Add(flag);
      flags.AlsoSet(flag.name, &has_backtest_flag_);
    }
    flags.StartGroup("With --by");
    for (const Flag& flag : matrix.list()) {
      if (std::ranges::count(own.list(), flag.name, &Flag::name) > 0) continue;
      AddFlagWithEcho(
          flag,
          [this, name = flag.name](const std::string& /*value*/) {
            matrix_flag_ = name;
            return absl::OkStatus();
          },
          flags);
    }
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& files,
                                 Session& session) override {
    RETURN_IF_ERROR(CheckUsage(files, session));
    ASSIGN_OR_RETURN(const std::string document,
                     backtest_              ? DrawBacktest(files, session)
                     : !matrix_.key.empty() ? DrawMatrix(files, session)
                     : files.empty()        ? FromServer(session)
                                     : FromFiles(files, session.console()));
    if (path_ == "-") {
      session.console().Print(document);
      return kExitOk;
    }
    if (!(std::ofstream(path_, std::ios::binary) << document).flush())
      return absl::ErrnoToStatus(errno, "cannot write " + path_);
    session.Say(absl::StrCat("Wrote ", path_, " (",
                             report::FormatValue(document.size(), "B"), ")"));
    return kExitOk;
  }

 private:
  // A file may hold more than a page that someone is waiting for.
  static constexpr size_t kMostComparedRows = 20'000;

  void AddOwnFlags(Flags& flags) {
    flags.AddText("--by KEY",
                  "Lay variants side by side, as `benchwatch matrix` does.",
                  &matrix_.key);
    flags.AddSwitch("--backtest",
                    "Replay a history, as `benchwatch backtest` does.",
                    &backtest_);
    flags.AddText("--out FILE",
                  "Where to write it (benchwatch-report.html); - for standard "
                  "output.",
                  &path_);
    flags.AddText(
        "--benchmark NAME",
        "Of a history: only this benchmark, or any with the words of NAME.",
        &scope_.benchmark);
    flags.AddText("--branch NAME", "Instead of the default branch.", &branch_);
    flags.AddText("--environment NAME", "Only this environment.",
                  &scope_.environment);
    flags.AddNumber("--limit N",
                    "Draw at most N benchmarks, and N incidents in each state "
                    "(100).",
                    1, &scope_.limit);
    policy_.AddTo(flags);
    head_.AddFlags(flags);
    flags.AddId("--incident ID", "Show this incident.", &incident_);
    AddInputFlags(flags, &input_);
    AddNameFlag(flags, &input_);
    AddRepoFlag(flags, &repo_);
  }

  absl::Status CheckUsage(const Arguments& files, Session& session) const {
    const auto misuse = [](absl::string_view what) {
      return absl::InvalidArgumentError(
          absl::StrCat(what, "\nSee `benchwatch report --help`."));
    };
    const int on_server = head_.CountHeads() + (incident_ > 0);
    if (session.output() != Output::kText) {
      return misuse(
          "a report is HTML, so --output does not apply; name its file with "
          "--out");
    }
    for (const std::string& file : files) {
      std::error_code absent;
      if (std::filesystem::equivalent(file, path_, absent)) {
        return misuse("--out would overwrite " + file +
                      "; choose another name");
      }
    }
    if (backtest_) {
      if (on_server == 0 && head_.base.empty() && matrix_.key.empty() &&
          matrix_flag_.empty() && scope_.benchmark.empty()) {
        return absl::OkStatus();
      }
      return misuse(
          "--backtest replays a whole history; choose it with files, --branch "
          "and --environment only");
    }
    if (has_backtest_flag_)
      return misuse("--commits and --threshold need --backtest");
    if (!matrix_.key.empty()) {
      if (head_.head.empty() && head_.base.empty() && head_.run_id == 0 &&
          incident_ == 0) {
        return absl::OkStatus();
      }
      return misuse("--by takes none of --head, --base, --run and --incident");
    }
    if (on_server > 0 && !files.empty())
      return misuse("--pr, --head, --run and --incident take no files");
    if (!matrix_flag_.empty()) return misuse(matrix_flag_ + " needs --by");
    if (on_server + !scope_.benchmark.empty() > 1) {
      return misuse(
          "name only one of --pr, --head, --run, --incident and --benchmark");
    }
    if (!head_.base.empty() && head_.CountHeads() == 0)
      return misuse("--base needs one of --pr, --head and --run");
    if (files.size() > 2)
      return misuse("name one file or folder, or two: BASE and HEAD");
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> DrawBacktest(const Arguments& files,
                                           Session& session) {
    backtest_options_.branch = branch_;
    backtest_options_.environment = scope_.environment;
    ASSIGN_OR_RETURN(const v1::Backtest answer,
                     RunBacktest(files, {input_, repo_, policy_},
                                 backtest_options_, session));
    const html::Site site{.project = files.empty() ? answer.histories(0).name()
                                                   : NameFiles(files)};
    return html::BacktestPage(site, answer, scope_.limit);
  }

  absl::StatusOr<std::string> DrawMatrix(const Arguments& files,
                                         Session& session) {
    ASSIGN_OR_RETURN(const v1::Matrix matrix,
                     survey_.MakeMatrix(files, matrix_, session));
    html::Site site{.project = NameFiles(files)};
    if (files.empty()) {
      ASSIGN_OR_RETURN(const client::Client server, session.Connect());
      site.project = server.options().project;
    }
    return html::MatrixPage(site, matrix, scope_.limit, absl::Now());
  }

  absl::StatusOr<std::string> FromServer(Session& session) const {
    RETURN_IF_ERROR(policy_.RefuseWithServer());
    ASSIGN_OR_RETURN(client::Client server, session.Connect());
    session.console().ShowProgress("Fetching");
    pages::ApiSource source(server, branch_, absl::Minutes(30));
    html::Site site{.project = server.options().project,
                    .branch = branch_,
                    .forge = source.LocateRepository()};
    if (incident_ > 0) {
      ASSIGN_OR_RETURN(v1::Incident incident, source.GetIncident(incident_));
      ASSIGN_OR_RETURN(const auto details,
                       pages::LoadIncident(source, std::move(incident)));
      ASSIGN_OR_RETURN(
          site, pages::CommitLoader().Add(details.incident).Load(source, site));
      return html::IncidentPage(site, details);
    }
    if (head_.CountHeads() == 0) return DrawOverview(site, source);
    ASSIGN_OR_RETURN(
        const auto comparison,
        head_.Compare(scope_.environment, [&source](const auto& request) {
          return source.Compare(request);
        }));
    ASSIGN_OR_RETURN(site,
                     pages::CommitLoader().Add(comparison).Load(source, site));
    return html::ComparisonPage(site, comparison, kMostComparedRows);
  }

  absl::StatusOr<std::string> FromFiles(const Arguments& files,
                                        Console& console) const {
    ASSIGN_OR_RETURN(const v1::Policy policy, policy_.Read());
    html::Site site{.project = NameFiles(files), .branch = branch_};
    ASSIGN_OR_RETURN(model::Runs runs, ReadRunsOf(files[0], scope_.environment,
                                                  input_, console, repo_));
    model::Runs head;
    if (files.size() == 2) {
      ASSIGN_OR_RETURN(
          head, ReadRunsOf(files[1], scope_.environment, input_, console));
    }
    console.WarnOfEach(policy::FindUnusedRules(policy, {&runs, &head}));
    site.forge = report::ForgeLinks::OfRuns(runs);
    if (site.forge.empty()) site.forge = report::ForgeLinks::OfRuns(head);
    const bool is_history =
        files.size() == 1 && std::ranges::any_of(runs, [&](const v1::Run& run) {
          return run.commit() != runs[0].commit();
        });
    if (is_history) return DrawHistory(site, runs, policy, console);
    if (!scope_.benchmark.empty()) {
      return absl::InvalidArgumentError(
          "--benchmark works only on a history, and these results are not "
          "one\nLeave --benchmark out.");
    }
    pages::RunCommits commits;
    commits.Add(runs);
    commits.Add(head);
    pages::CommitLoader loader;
    if (files.size() == 1) {
      survey::FollowPolicy(policy, runs);
      for (const v1::Run& run : runs) loader.Add(run);
      ASSIGN_OR_RETURN(site, loader.Load(commits, site));
      return html::ResultsPage(site, runs, scope_.limit);
    }
    ASSIGN_OR_RETURN(
        const v1::Comparison comparison,
        query::CompareFiles(std::move(runs), std::move(head),
                            {.policy = policy, .with_values = true}));
    ASSIGN_OR_RETURN(site, loader.Add(comparison).Load(commits, site));
    return html::ComparisonPage(site, comparison, kMostComparedRows);
  }

  static std::string NameFiles(const Arguments& files) {
    std::vector<std::string> names;
    names.reserve(files.size());
    for (const std::string& file : files) {
      names.push_back(NameWithoutFolders(file));
    }
    return report::JoinWords(std::move(names));
  }

  absl::StatusOr<std::string> DrawHistory(const html::Site& site,
                                          const model::Runs& runs,
                                          const v1::Policy& policy,
                                          Console& console) const {
    query::FileStore store(runs, policy);
    console.ShowProgress("Looking for changes");
    ASSIGN_OR_RETURN(auto source, pages::FileSource::Create(store, branch_));
    return DrawOverview(site, source);
  }

  absl::StatusOr<std::string> DrawOverview(html::Site site,
                                           pages::Source& source) const {
    ASSIGN_OR_RETURN(const auto overview, pages::LoadReport(source, scope_));
    const int count = overview.histories.list.series_size();
    if (count == 0) {
      FindingSelection choice{.benchmark = scope_.benchmark,
                              .environment = scope_.environment};
      RETURN_IF_ERROR(choice.RequireSeries({}));
    }
    ASSIGN_OR_RETURN(site, pages::CommitLoader()
                               .Add(overview)
                               .Add(overview.histories)
                               .Load(source, site));
    return count == 1 && overview.partial &&
                   overview.histories.list.next_page_token().empty()
               ? html::SeriesPage(site, overview.histories)
               : html::ProjectFile(site, overview);
  }

  formats::ReadOptions input_;
  std::string repo_;
  PolicyFlag policy_;
  SurveyInput survey_;
  survey::MatrixOptions matrix_;
  // One that was given and applies only to a matrix.
  std::string matrix_flag_;
  bool backtest_ = false;
  backtest::Options backtest_options_;
  bool has_backtest_flag_ = false;
  pages::ReportScope scope_;
  std::string path_ = "benchwatch-report.html";
  std::string branch_;
  int64_t incident_ = 0;
  HeadFlags head_;
};

}  // namespace

std::unique_ptr<Command> MakeReportCommand() {
  return std::make_unique<ReportCommand>();
}

}  // namespace benchwatch::cli
