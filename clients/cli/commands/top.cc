#include "core/survey/top.h"

#include <filesystem>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "clients/cli/commands.h"
#include "clients/cli/flags/survey_input.h"
#include "clients/cli/keep_until_exit.h"
#include "clients/cli/session.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/report/ranking.h"
#include "core/report/survey_csv.h"

namespace benchwatch::cli {
namespace {

class TopCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "top",
        .summary = "Rank tests, build steps or methods by their time",
        .usages = {"FILE...",
                   "[--commit REV | --pr NUMBER] [--environment NAME]"},
        .description =
            "Without files it asks the server. Of a history it takes the "
            "default branch's newest measured commit. Shards are merged, "
            "reruns are more trials, and totals are not counted beside their "
            "parts. Rates and latencies are ranked without sums.",
        .examples =
            {{"See which test files take the time",
              "top report.xml --by suite"},
             {"See what grew since a release",
              "top --environment linux-arm64 --since v8.0 --sort growth"},
             {"Find the fewest steps to move out of a lane",
              "top build.log --budget 90m --jobs 4"}},
        .other_outputs = {Output::kMarkdown, Output::kCsv}};
  }

  void AddFlags(Flags& flags) override {
    flags.AddChoice<survey::Grouping>(
        "--by suite|folder",
        "Add items up by their suite, such as a test's file or class, or by "
        "the folder of their path.",
        {{"suite", survey::Grouping::kSuite},
         {"folder", survey::Grouping::kFolder}},
        &options_.grouping);
    flags.AddNumber("--depth N",
                    "Add them up by folders N levels below the one that all "
                    "share.",
                    1, &options_.depth);
    flags.AddList("--group PATTERN",
                  "Add up the items that contain this, or that match it if it "
                  "has * or ?. Repeatable.",
                  &options_.groups);
    flags.AddText("--since REV|FILE", "Show each item's growth since then.",
                  &since_);
    flags.AddChoice<bool>("--sort time|growth", "The default is time.",
                          {{"time", false}, {"growth", true}},
                          &options_.by_growth);
    flags.AddDuration("--budget TIME",
                      "List the fewest items to move out so that the rest fit.",
                      &budget_);
    flags.AddNumber("--jobs N",
                    "With --budget: estimate for N items running at once.", 1,
                    &options_.jobs);
    flags.AddNumber("--limit N",
                    "How many rows to list, beside those to move out.", 1,
                    &limit_);
    flags.AddSwitch("--all", "List every row.", &all_);
    input_.AddFlags(flags);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    RETURN_IF_ERROR(SettleOptions());
    auto& chosen = KeepUntilExit<v1::SelectRunsResponse>();
    ASSIGN_OR_RETURN(chosen, input_.Choose(arguments, "", session));
    ASSIGN_OR_RETURN(const v1::SelectRunsResponse earlier,
                     ChooseEarlier(chosen, session));
    ASSIGN_OR_RETURN(v1::Ranking ranking,
                     survey::Rank(chosen.runs(), earlier.runs(), options_));
    for (const std::string& note : chosen.notes()) ranking.add_notes(note);
    for (const std::string& note : earlier.notes()) {
      ranking.add_notes("Earlier runs: " + note);
    }
    Print(ranking, session);
    return kExitOk;
  }

 private:
  absl::Status SettleOptions() {
    options_.filter = input_.filter();
    for (std::string& pattern : options_.groups) {
      pattern = model::ToStorableText(pattern);
    }
    if (budget_ != absl::InfiniteDuration()) {
      options_.budget = absl::ToDoubleSeconds(budget_);
    } else if (options_.jobs > 1) {
      return absl::InvalidArgumentError(
          "--jobs needs --budget, such as --budget 30m");
    }
    if (options_.by_growth && since_.empty()) {
      return absl::InvalidArgumentError(
          "--sort growth needs --since, with the commit or file to measure "
          "growth from");
    }
    if (options_.depth == 0) return absl::OkStatus();
    if (options_.grouping == survey::Grouping::kSuite) {
      return absl::InvalidArgumentError(
          "--depth counts folders, not suites; use it with --by folder");
    }
    options_.grouping = survey::Grouping::kFolder;
    return absl::OkStatus();
  }

  // A revision goes before a file or a folder of the same name.
  absl::StatusOr<v1::SelectRunsResponse> ChooseEarlier(
      const v1::SelectRunsResponse& chosen, Session& session) {
    if (since_.empty()) return v1::SelectRunsResponse();
    absl::StatusOr<v1::SelectRunsResponse> earlier =
        input_.ChooseEarlier(since_, chosen.runs().begin()->environment());
    if (!absl::IsNotFound(earlier.status())) return earlier;
    if (std::error_code ignored;
        since_ == "-" || std::filesystem::exists(since_, ignored)) {
      return input_.ChooseFrom(since_, session.console());
    }
    return absl::InvalidArgumentError(
        absl::StrCat("--since: ", model::Quote(since_),
                     " is neither a known revision nor a file\nName a commit "
                     "that has results, or a result file."));
  }

  void Print(v1::Ranking& ranking, Session& session) const {
    // A plan adds the rows that it moves.
    const int few = ranking.has_plan() ? 5 : 20;
    const bool for_people = session.output() == Output::kText ||
                            session.output() == Output::kMarkdown;
    const int usual = for_people ? few : 0;
    const int limit = all_ ? 0 : limit_ > 0 ? limit_ : usual;
    const report::SurveyView view =
        report::ViewRanking(ranking, limit, absl::Now());
    if (limit > 0) {
      auto& items = *ranking.mutable_items();
      int kept = 0;
      for (int i = 0; i < items.size(); ++i) {
        if (i < limit || items[i].move_out()) items.SwapElements(kept++, i);
      }
      items.DeleteSubrange(kept, items.size() - kept);
    }
    PrintSurvey(
        ranking, view, [&] { return report::RankingCsv(ranking); }, session);
  }

  SurveyInput input_;
  survey::TopOptions options_;
  std::string since_;
  absl::Duration budget_ = absl::InfiniteDuration();
  int limit_ = 0;
  bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeTopCommand() {
  return std::make_unique<TopCommand>();
}

}  // namespace benchwatch::cli
