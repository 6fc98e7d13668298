#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "api/client/client.h"
#include "benchwatch/v1/curation.pb.h"
#include "clients/ci/context.h"
#include "clients/cli/commands.h"
#include "clients/cli/files/input.h"
#include "clients/cli/flags/ab_runner_flags.h"
#include "clients/cli/flags/policy_flag.h"
#include "clients/cli/flags/trial_flags.h"
#include "clients/cli/session.h"
#include "clients/cli/terminal/bisect_view.h"
#include "clients/measure/combine.h"
#include "clients/measure/interrupts.h"
#include "clients/trials/bisection.h"
#include "clients/trials/repository.h"
#include "core/model/keep_if.h"
#include "core/model/metrics.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/report/numbers.h"
#include "core/report/words.h"
#include "core/survey/filter.h"

namespace benchwatch::cli {
namespace {

// Whether `finding` is of what `measurement` is, had it been stored with some
// --suite and --param.
bool IsFindingOf(const v1::Finding& finding,
                 const v1::Measurement& measurement) {
  return finding.benchmark() == measurement.benchmark() &&
         finding.metric() == measurement.metric() &&
         finding.unit() == measurement.unit() &&
         finding.suite().ends_with(measurement.suite()) &&
         std::ranges::all_of(measurement.parameters(), [&](const auto& own) {
           const auto found = finding.parameters().find(own.first);
           return found != finding.parameters().end() &&
                  found->second == own.second;
         });
}

class BisectCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "bisect",
        .summary = "Find the commit that made a benchmark worse",
        .usages = {"GOOD..BAD [--build COMMAND] -- COMMAND [ARGUMENT...]",
                   "--incident ID [--build COMMAND] -- COMMAND [ARGUMENT...]"},
        .description =
            "Compares commits with the good end as `ab` does, in temporary "
            "worktrees, and follows each benchmark that is worse or fails at "
            "the bad end to its own culprit. Commits that do not build or "
            "cannot be decided are passed over, and remain candidates. It "
            "exits 0 if it has narrowed every benchmark to one commit that "
            "explains most of its loss, and else 1.",
        .examples = {{"Between two releases",
                      "bisect v1.2..v1.3 --build make -- ./bench"},
                     {"Among the unmeasured commits of an incident",
                      "bisect --incident 12 --build make -- ./bench"}}};
  }

  void AddFlags(Flags& flags) override {
    flags.StartGroup("What to search");
    flags.AddId("--incident ID",
                "Take the range and the benchmarks from the server.",
                &incident_id_);
    flags.AddText("--branch NAME", "The incident's branch (the default one).",
                  &branch_);
    flags.AddText(
        "--benchmark PATTERN",
        "Only names that contain this, or that match it if it has * or ?.",
        &pattern_);
    flags.AddText("--repo DIR", "The checkout of the measured code.", &repo_);
    bench_.AddFlags(flags);
    policy_.AddTo(flags);
    AddInputFlags(flags, &bench_.plan.read);
    AddNameFlag(flags, &bench_.plan.read);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    RETURN_IF_ERROR(ReadArguments(arguments));
    ASSIGN_OR_RETURN(trials::AbRunner runner, bench_.Start(session.console()));
    ASSIGN_OR_RETURN(bench_.judging.policy, policy_.Read());
    if (incident_id_ != 0) RETURN_IF_ERROR(FetchIncident(session));
    ASSIGN_OR_RETURN(const v1::Bisection found,
                     Search(runner, session.console()));
    session.Answer(found,
                   [&](report::Page& page) { RenderBisection(found, page); });
    return found.solved() ? kExitOk : kExitRegression;
  }

 private:
  absl::Status ReadArguments(Arguments words) {
    if (incident_id_ == 0) {
      const std::vector<std::string> ends =
          absl::StrSplit(words.empty() ? "" : words.front(), "..");
      if (ends.size() != 2 || ends[0].empty() || ends[1].starts_with('.')) {
        return absl::InvalidArgumentError(
            "name a range as GOOD..BAD, or an incident with --incident\n"
            "See `benchwatch bisect --help`.");
      }
      if (!branch_.empty()) {
        return absl::InvalidArgumentError(
            "--branch needs --incident\nTo bisect without an incident, name "
            "only a range: GOOD..BAD.");
      }
      good_ = ends[0];
      bad_ = ends[1].empty() ? "HEAD" : ends[1];
      words.erase(words.begin());
    }
    name_ = bench_.plan.read.name.empty() ? NameOfCommand(words)
                                          : bench_.plan.read.name;
    bench_.plan.process.words = std::move(words);
    return CheckTrialPlan(bench_.plan, "bisect ...");
  }

  absl::Status FetchIncident(Session& session) {
    RETURN_IF_ERROR(policy_.RefuseWithServer());
    ASSIGN_OR_RETURN(client::Client server, session.Connect());
    v1::GetIncidentRequest request;
    request.set_incident_id(incident_id_);
    request.set_branch(branch_);
    ASSIGN_OR_RETURN(const auto answer,
                     server.Call<v1::GetIncidentResponse>(request));
    ASSIGN_OR_RETURN(const auto stored, server.Call<v1::GetPolicyResponse>(
                                            v1::GetPolicyRequest()));
    bench_.judging.policy = stored.policy();
    good_ = answer.incident().last_good_commit();
    bad_ = answer.incident().first_bad_commit();
    std::vector<const v1::Finding*> gating;
    for (const v1::Finding& finding : answer.incident().findings()) {
      if (finding.auxiliary() || finding.kind() == v1::KIND_SILENCE) continue;
      gating.push_back(&finding);
    }
    model::KeepMainMetrics(gating);
    for (const v1::Finding* finding : gating) Follow(*finding);
    if (good_.empty() || findings_.empty()) {
      return absl::InvalidArgumentError(
          absl::StrCat("incident ", incident_id_,
                       " has no benchmark that got worse after a good "
                       "commit\nName the range yourself, as GOOD..BAD."));
    }
    return absl::OkStatus();
  }

  void Follow(const v1::Finding& finding) {
    findings_.push_back(finding);
    // The command may be written otherwise here than in the job that timed it.
    const bool may_be_command = finding.metric() == model::kWallTime ||
                                model::IsInstructionCount(finding.metric());
    if (may_be_command && bench_.plan.read.name.empty() &&
        findings_.size() == 1) {
      name_ = finding.benchmark();
    }
    if (finding.kind() == v1::KIND_STEP && finding.change() != 0) {
      bench_.judging.LowerThresholdsTo(std::abs(finding.change()) / 2);
    }
  }

  bool Follows(const v1::Measurement& measurement) const {
    const auto is_its = [&](const v1::Finding& finding) {
      return IsFindingOf(finding, measurement);
    };
    return survey::PathFits(pattern_, measurement) &&
           (findings_.empty() || std::ranges::any_of(findings_, is_its));
  }

  absl::Status Select(v1::Run& run) const {
    run.set_environment(findings_.empty() ? ci::DefaultEnvironment()
                                          : findings_.front().environment());
    if (std::ranges::none_of(
            run.measurements(),
            [this](const auto& measurement) { return Follows(measurement); })) {
      return NothingToFollow(run);
    }
    model::KeepIf(*run.mutable_measurements(), [this](const auto& measurement) {
      return Follows(measurement);
    });
    if (findings_.empty()) return absl::OkStatus();
    for (v1::Measurement& measurement : *run.mutable_measurements()) {
      measurement.set_auxiliary(false);
    }
    return absl::OkStatus();
  }

  absl::Status NothingToFollow(const v1::Run& run) const {
    const auto names = [](const auto& all) {
      std::set<std::string> distinct;
      for (const auto& named : all) {
        if (!named.auxiliary()) distinct.insert(model::BenchmarkName(named));
      }
      return report::JoinWords({distinct.begin(), distinct.end()});
    };
    return absl::InvalidArgumentError(absl::StrCat(
        "the command reports no benchmark",
        pattern_ == "*" ? "" : " like " + model::Quote(pattern_),
        findings_.empty() ? ""
                          : " of the incident, which has " + names(findings_),
        "\nIt reports ", names(run.measurements()), "."));
  }

  absl::StatusOr<v1::Bisection> Search(trials::AbRunner& runner,
                                       Console& console) const {
    const measure::DeferInterrupts deferred;
    ASSIGN_OR_RETURN(const auto repository, trials::Repository::Open(repo_));
    ASSIGN_OR_RETURN(const std::string good, repository.Resolve(good_));
    ASSIGN_OR_RETURN(const std::string bad, repository.Resolve(bad_));
    trials::BisectionTask task = {
        .name = name_,
        .plan = bench_.plan,
        .options = bench_.judging,
        .select = [this](v1::Run& run) { return Select(run); },
        .on_ends =
            [&console](int followed) {
              console.Note(
                  absl::StrCat("The bad end is worse in ",
                               report::FormatCount(followed, "benchmark")));
            },
        .on_step =
            [&console](const v1::BisectionStep& step, int candidates) {
              console.Note(DescribeBisectionStep(step, candidates));
            }};
    ASSIGN_OR_RETURN(task.commits, repository.CommitsBetween(good, bad));
    console.Note(
        absl::StrCat("Comparing the ends of ", report::ShortRevision(good),
                     "..", report::ShortRevision(bad), ", ",
                     report::FormatCount(task.commits.size() - 1, "commit")));
    return trials::Bisect(task, repository, runner);
  }

  int64_t incident_id_ = 0;
  std::string branch_;
  std::string pattern_ = "*";
  std::string repo_;
  AbRunnerFlags bench_;
  PolicyFlag policy_;

  std::string good_;
  std::string bad_;
  std::string name_;
  // Empty without an incident.
  std::vector<v1::Finding> findings_;
};

}  // namespace

std::unique_ptr<Command> MakeBisectCommand() {
  return std::make_unique<BisectCommand>();
}

}  // namespace benchwatch::cli
