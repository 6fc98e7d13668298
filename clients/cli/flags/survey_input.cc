#include "clients/cli/flags/survey_input.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "benchwatch/v1/curation.pb.h"
#include "clients/cli/files/input.h"
#include "clients/cli/keep_until_exit.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/policy/warnings.h"
#include "core/query/selection.h"
#include "core/survey/axis.h"
#include "core/survey/under_policy.h"

namespace benchwatch::cli {

void SurveyInput::AddFlags(Flags& flags) {
  flags.StartGroup("Choosing runs and series");
  flags.AddText("--branch NAME",
                "Its newest measured commit, instead of the default branch's.",
                &choice_.branch);
  flags.AddText("--commit REV", "This revision or tag.", &choice_.commit);
  flags.AddNumber("--pr NUMBER", "This pull request's last measured commit.", 1,
                  &choice_.pull_request);
  flags.AddText("--environment NAME", "Only this environment.",
                &choice_.environment);
  flags.AddSwitch("--dirty", "Also count runs with uncommitted changes.",
                  &choice_.dirty);
  flags.AddText("--benchmark PATTERN",
                "Only names that contain this, or that match it if it has * or "
                "?.",
                &filter_.benchmark);
  flags.AddPairs("--param KEY=VALUE",
                 "Only series with this parameter. Repeatable.",
                 &filter_.parameters);
  flags.AddText("--metric NAME", "Instead of the metrics that gate.",
                &filter_.metric);
  policy_flag_.AddTo(flags);
  AddInputFlags(flags, &read_);
  AddNameFlag(flags, &read_);
}

absl::StatusOr<v1::SelectRunsResponse> SurveyInput::Choose(
    const Arguments& paths, const std::string& key, Session& session) {
  if (!choice_.branch.empty() && choice_.pull_request != 0) {
    return absl::InvalidArgumentError("give --branch or --pr, not both");
  }
  if (!paths.empty()) {
    ASSIGN_OR_RETURN(policy_, policy_flag_.Read());
    return UnderPolicy(key == survey::kByFile
                           ? ChooseEachFile(paths, session.console())
                           : ChooseAmongFiles(paths, key, session.console()),
                       key);
  }
  if (key == survey::kByFile) {
    return absl::InvalidArgumentError("name the files to compare");
  }
  RETURN_IF_ERROR(policy_flag_.RefuseWithServer());
  ASSIGN_OR_RETURN(client_, session.Connect());
  ASSIGN_OR_RETURN(v1::SelectRunsResponse chosen,
                   client_->SelectRuns(survey::ForMatrixKey(Request(), key)));
  ASSIGN_OR_RETURN(const auto stored, client_->Call<v1::GetPolicyResponse>(
                                          v1::GetPolicyRequest()));
  policy_ = stored.policy();
  return UnderPolicy(std::move(chosen), key);
}

v1::SelectRunsRequest SurveyInput::Request() const {
  v1::SelectRunsRequest request;
  request.set_branch(choice_.branch);
  request.set_commit(choice_.commit);
  request.set_pull_request(choice_.pull_request);
  request.set_environment(choice_.environment);
  request.set_dirty(choice_.dirty);
  return request;
}

absl::StatusOr<v1::Matrix> SurveyInput::MakeMatrix(
    const Arguments& paths, survey::MatrixOptions options, Session& session) {
  auto& chosen = KeepUntilExit<v1::SelectRunsResponse>();
  ASSIGN_OR_RETURN(chosen, Choose(paths, options.key, session));
  options.filter = filter_;
  if (options.key == survey::kByFile) {
    options.key = absl::StrCat(survey::kLabelPrefix, survey::kByFile);
    options.order = paths;
  }
  ASSIGN_OR_RETURN(v1::Matrix matrix,
                   survey::MakeMatrix(chosen.runs(), options));
  for (const std::string& note : chosen.notes()) matrix.add_notes(note);
  survey::AddLimits(chosen.runs(), options.key, policy_, matrix);
  return matrix;
}

absl::StatusOr<v1::SelectRunsResponse> SurveyInput::ChooseEarlier(
    const std::string& revision, const std::string& environment) {
  v1::SelectRunsRequest earlier;
  earlier.set_scope(v1::SelectRunsRequest::SCOPE_NEAREST_ANCESTOR);
  earlier.set_branch(choice_.branch);
  earlier.set_commit(revision);
  earlier.set_environment(environment);
  return UnderPolicy(client_ ? client_->SelectRuns(earlier)
                             : survey::SelectLocalRuns(local_runs_, earlier));
}

absl::StatusOr<v1::SelectRunsResponse> SurveyInput::ChooseFrom(
    const std::string& path, Console& console) {
  return UnderPolicy(ChooseInFile(path, console));
}

absl::StatusOr<v1::SelectRunsResponse> SurveyInput::ChooseAmongFiles(
    const Arguments& paths, const std::string& key, Console& console) {
  ASSIGN_OR_RETURN(v1::Results results, ReadInputs(paths, read_, console));
  local_runs_ = std::move(*results.mutable_runs());
  console.WarnOfEach(policy::FindUnusedRules(policy_, {&local_runs_}));
  ASSIGN_OR_RETURN(v1::SelectRunsResponse chosen,
                   survey::SelectLocalRuns(local_runs_, Request(), key));
  if (key.empty() && absl::StrContains(results.format(), ',')) {
    chosen.add_notes(
        absl::StrCat("The files are in several formats (", results.format(),
                     "), and are taken as parts of one job. If they are not, "
                     "rank each by itself."));
  }
  return chosen;
}

absl::StatusOr<v1::SelectRunsResponse> SurveyInput::ChooseInFile(
    const std::string& path, Console& console) const {
  ASSIGN_OR_RETURN(const v1::Results results,
                   ReadInputs({path}, read_, console));
  // A plain result file says nothing of commits or environments.
  const bool placed = std::ranges::any_of(
      results.runs(), [](const v1::Run& run) { return !run.commit().empty(); });
  absl::StatusOr<v1::SelectRunsResponse> chosen = survey::SelectLocalRuns(
      results.runs(), placed ? Request() : v1::SelectRunsRequest());
  RETURN_IF_ERROR(At(path, chosen.status()));
  return chosen;
}

absl::StatusOr<v1::SelectRunsResponse> SurveyInput::ChooseEachFile(
    const Arguments& paths, Console& console) {
  v1::SelectRunsResponse all;
  for (const std::string& path : paths) {
    if (std::ranges::count(paths, path) > 1) {
      return absl::InvalidArgumentError(
          absl::StrCat(path, " is named twice; name each file once"));
    }
    ASSIGN_OR_RETURN(v1::SelectRunsResponse own, ChooseInFile(path, console));
    for (v1::Run& run : *own.mutable_runs()) {
      (*run.mutable_labels())[survey::kByFile] = model::ToStorableText(path);
      *all.add_runs() = std::move(run);
    }
    for (const std::string& note : own.notes()) {
      all.add_notes(model::ToStorableText(absl::StrCat(path, ": ", note)));
    }
  }
  console.WarnOfEach(policy::FindUnusedRules(policy_, {&all.runs()}));
  return all;
}

absl::StatusOr<v1::SelectRunsResponse> SurveyInput::UnderPolicy(
    absl::StatusOr<v1::SelectRunsResponse> chosen,
    const std::string& key) const {
  if (!chosen.ok()) return chosen;
  model::Runs& runs = *chosen->mutable_runs();
  // Jobs in different columns are told apart already, and their rows must
  // align.
  const bool jobs_are_columns =
      key == survey::kByBranch || key == survey::kByFile ||
      (!key.empty() && survey::Axis(key, runs).is_label());
  if (!jobs_are_columns) query::SeparateLegs(runs);
  survey::FollowPolicy(policy_, runs);
  return chosen;
}

void PrintSurvey(const google::protobuf::Message& message,
                 const report::SurveyView& view,
                 absl::FunctionRef<std::string()> csv, Session& session) {
  if (session.output() == Output::kCsv) {
    session.console().Print(csv());
    for (const report::Text& note : view.notes) session.Say(note);
  } else if (session.output() == Output::kMarkdown) {
    session.console().Print(report::SurveyMarkdown(view));
  } else {
    session.Answer(
        message, [&](report::Page& page) { report::RenderSurvey(view, page); });
  }
}

}  // namespace benchwatch::cli
