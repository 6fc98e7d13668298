#include "core/report/findings.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "api/client/client.h"
#include "clients/ci/git.h"
#include "clients/cli/commands.h"
#include "clients/cli/flags/selection.h"
#include "clients/cli/forge_links.h"
#include "clients/cli/session.h"
#include "core/model/keep_if.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/report/changes_csv.h"
#include "core/report/numbers.h"
#include "core/report/release_notes.h"
#include "core/report/words.h"

namespace benchwatch::cli {
namespace {

// The server's list in the form that `detect` has: changes oldest first, and
// incidents newest first with their findings.
v1::Detection ToDetection(const v1::ListFindingsResponse& list) {
  absl::flat_hash_map<int64_t, v1::Incident> incidents;
  for (const v1::Incident& incident : list.incidents())
    incidents[incident.id()] = incident;
  // The list is in commit order, and an incident's findings may lie far apart.
  absl::flat_hash_map<std::string, int> ages;
  for (int age = 0; const v1::Finding& finding : list.findings()) {
    ages.try_emplace(finding.commit(), age++);
    const auto incident = incidents.find(finding.incident_id());
    if (incident != incidents.end()) *incident->second.add_findings() = finding;
  }
  std::map<std::pair<int, int64_t>, v1::Incident*> newest_first;
  for (auto& [id, incident] : incidents) {
    if (incident.findings().empty()) continue;
    const bool placed = ages.contains(incident.commit());
    newest_first[{
        ages[placed ? incident.commit() : incident.findings(0).commit()],
        -id}] = &incident;
  }
  v1::Detection detection;
  for (const auto& [age, incident] : newest_first) {
    auto& findings = *incident->mutable_findings();
    std::stable_sort(findings.begin(), findings.end(), report::IsLargerFinding);
    incident->set_finding_count(findings.size());
    *detection.add_incidents() = std::move(*incident);
  }
  detection.mutable_changes()->Add(list.findings().rbegin(),
                                   list.findings().rend());
  return detection;
}

// Leaves in `list` what is still in `chosen`.
void KeepChosen(const v1::Detection& chosen, v1::ListFindingsResponse& list) {
  list.mutable_findings()->Assign(chosen.changes().rbegin(),
                                  chosen.changes().rend());
  model::KeepIf(*list.mutable_incidents(),
                [&chosen](const v1::Incident& incident) {
                  return std::ranges::count(chosen.incidents(), incident.id(),
                                            &v1::Incident::id) > 0;
                });
}

class FindingsCommand : public Command {
 public:
  Manual Describe() const override {
    return {
        .name = "findings",
        .summary = "List a branch's incidents and other changes",
        .usages = {"[NAME]"},
        .description =
            "An incident is the regressions that share a commit. NAME is short "
            "for --benchmark NAME.",
        .examples = {{"The newest incidents on the default branch", "findings"},
                     {"One incident in full", "findings --incident 12"},
                     {"All that happened to some benchmarks",
                      "findings BM_Sort --all"},
                     {"What changed since a release, for the release notes",
                      "findings --since v1.9 --output markdown"}},
        .other_outputs = {Output::kMarkdown, Output::kCsv}};
  }

  void AddFlags(Flags& flags) override {
    selection_.AddFlags(flags);
    flags.AddId("--incident ID", "Only this incident, in full.", &incident_id_);
    flags.AddText("--since REV", "Only what changed after this commit or tag.",
                  &since_);
    flags.AddText("--suite NAME", "Only this suite.", &suite_);
  }

  absl::StatusOr<ExitStatus> Run(const Arguments& arguments,
                                 Session& session) override {
    if (arguments.size() > 1) {
      return absl::InvalidArgumentError(
          "name at most one benchmark\nPut a name that has spaces in quotes.");
    }
    if (!arguments.empty()) selection_.benchmark = arguments[0];
    ASSIGN_OR_RETURN(client::Client server, session.Connect());
    session.console().ShowProgress("Fetching findings");
    ASSIGN_OR_RETURN(v1::ListFindingsResponse list, Fetch(server));
    v1::Detection chosen = ToDetection(list);
    if (FiltersHere()) {
      const int limit = std::exchange(selection_.limit, 0);
      selection_.Apply(chosen);
      list.set_total_size(chosen.changes_size());
      selection_.limit = limit;
      selection_.Apply(chosen);
      KeepChosen(chosen, list);
    }
    if (list.findings().empty()) RETURN_IF_ERROR(RequireChoice(server));
    Print(list, chosen, server, session);
    if (const int pending = list.pending_run_count(); pending > 0) {
      session.console().Warn(
          absl::StrCat(report::FormatCount(pending, "run"),
                       pending == 1 ? " still waits" : " still wait",
                       " for analysis, so this may be incomplete; `benchwatch "
                       "tasks` shows the queue"));
    }
    return kExitOk;
  }

 private:
  void Print(const v1::ListFindingsResponse& list, const v1::Detection& chosen,
             client::Client& server, Session& session) const {
    report::FindingsStyle style = selection_.Style(report::JoinFacts(
        {"project " + server.options().project, "branch " + list.branch(),
         since_.empty() ? "" : "since " + since_,
         suite_.empty() ? "" : "only the suite " + suite_,
         incident_id_ > 0 ? absl::StrCat("only incident ", incident_id_)
                          : ""}));
    style.all |= incident_id_ > 0;
    style.filtered |= !since_.empty() || !suite_.empty();
    if (session.output() == Output::kMarkdown) {
      session.console().Print(
          report::FindingsMarkdown(chosen, style, FetchForgeLinks(server)));
    } else if (session.output() == Output::kCsv) {
      session.console().Print(report::FindingsCsv(chosen));
    } else {
      session.Answer(list, [&](report::Page& page) {
        report::RenderFindings(chosen, style, page);
      });
    }
  }

  // The server knows neither whole names nor commits as filters.
  bool FiltersHere() const {
    return !selection_.benchmark.empty() || !selection_.commit.empty();
  }

  absl::StatusOr<v1::ListFindingsResponse> Fetch(client::Client& server) const {
    absl::StatusOr<v1::ListFindingsResponse> as_named =
        FetchSince(since_, server);
    if (since_.empty() || !absl::IsNotFound(as_named.status())) return as_named;
    // The checkout may know a name that the server does not.
    const auto commit = ci::Git(".", ci::ProcessVariables()).Resolve(since_);
    return commit ? FetchSince(*commit, server) : as_named;
  }

  absl::StatusOr<v1::ListFindingsResponse> FetchSince(
      const std::string& since, client::Client& server) const {
    v1::ListFindingsRequest request;
    request.set_since_revision(since);
    request.set_suite(suite_);
    request.set_branch(selection_.branch);
    request.set_environment(selection_.environment);
    request.set_incident_id(incident_id_);
    if (!FiltersHere()) return server.ListFindings(request, selection_.limit);
    request.set_benchmark(selection_.benchmark);
    ASSIGN_OR_RETURN(v1::ListFindingsResponse list,
                     server.ListFindings(request, client::Client::kAll));
    if (!list.findings().empty() || request.benchmark().empty()) return list;
    request.clear_benchmark();
    return server.ListFindings(request, client::Client::kAll);
  }

  absl::Status RequireChoice(client::Client& server) const {
    if (!selection_.commit.empty()) {
      v1::ListRunsRequest request;
      request.set_commit(selection_.commit);
      RETURN_IF_ERROR(server.ListRuns(request, 1).status());
    }
    if (selection_.benchmark.empty() && selection_.environment.empty() &&
        suite_.empty())
      return absl::OkStatus();
    v1::ListHistoriesRequest request;
    request.set_branch(selection_.branch);
    request.set_environment(selection_.environment);
    if (!suite_.empty()) request.set_suite(suite_);
    request.set_point_limit(1);
    ASSIGN_OR_RETURN(const v1::ListHistoriesResponse known,
                     server.ListHistories(request));
    if (known.series().empty() && !suite_.empty()) {
      return absl::NotFoundError(absl::StrCat(
          "there is no suite ", model::Quote(suite_),
          "\n`benchwatch history` lists the benchmarks with their suites."));
    }
    return selection_.RequireSeries(known.series());
  }

  FindingSelection selection_;
  int64_t incident_id_ = 0;
  std::string since_;
  std::string suite_;
};

}  // namespace

std::unique_ptr<Command> MakeFindingsCommand() {
  return std::make_unique<FindingsCommand>();
}

}  // namespace benchwatch::cli
