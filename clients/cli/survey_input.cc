#include "clients/cli/survey_input.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "clients/cli/input.h"
#include "clients/survey/server_source.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/policy/warnings.h"
#include "core/survey/local_source.h"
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

absl::StatusOr<survey::Chosen> SurveyInput::Choose(const Arguments& paths,
                                                   const std::string& key,
                                                   Session& session) {
  if (!choice_.branch.empty() && choice_.pull_request != 0) {
    return absl::InvalidArgumentError("give --branch or --pr, not both");
  }
  if (!paths.empty()) {
    ASSIGN_OR_RETURN(policy_, policy_flag_.Read());
    return UnderPolicy(key == survey::kByFile
                           ? ChooseEachFile(paths, session.console())
                           : ChooseAmongFiles(paths, key, session.console()));
  }
  if (key == survey::kByFile) {
    return absl::InvalidArgumentError("name the files to compare");
  }
  RETURN_IF_ERROR(policy_flag_.RefuseWithServer());
  ASSIGN_OR_RETURN(client_, session.Connect());
  survey::ServerSource server(*client_);
  ASSIGN_OR_RETURN(survey::Chosen chosen,
                   survey::ChooseRuns(server, choice_, key));
  ASSIGN_OR_RETURN(policy_, server.GetPolicy());
  return UnderPolicy(std::move(chosen));
}

absl::StatusOr<v1::Matrix> SurveyInput::MakeMatrix(
    const Arguments& paths, survey::MatrixOptions options, Session& session) {
  ASSIGN_OR_RETURN(const survey::Chosen chosen,
                   Choose(paths, options.key, session));
  options.filter = filter_;
  if (options.key == survey::kByFile) {
    options.key = absl::StrCat(survey::kLabelPrefix, survey::kByFile);
    options.order = paths;
  }
  ASSIGN_OR_RETURN(v1::Matrix matrix, survey::MakeMatrix(chosen.runs, options));
  for (const std::string& note : chosen.notes) matrix.add_notes(note);
  survey::AddLimits(chosen.runs, options.key, policy_, matrix);
  return matrix;
}

absl::StatusOr<survey::Chosen> SurveyInput::ChooseEarlier(
    const std::string& revision, const std::string& environment) {
  const survey::Choice earlier{
      .branch = choice_.branch, .commit = revision, .environment = environment};
  if (client_) {
    survey::ServerSource server(*client_);
    return UnderPolicy(survey::ChooseEarlierRuns(server, earlier));
  }
  survey::LocalSource files(local_runs_);
  return UnderPolicy(survey::ChooseEarlierRuns(files, earlier));
}

absl::StatusOr<survey::Chosen> SurveyInput::ChooseFrom(const std::string& path,
                                                       Console& console) {
  return UnderPolicy(ChooseInFile(path, console));
}

absl::StatusOr<survey::Chosen> SurveyInput::ChooseAmongFiles(
    const Arguments& paths, const std::string& key, Console& console) {
  ASSIGN_OR_RETURN(v1::Results results, ReadInputs(paths, read_, console));
  local_runs_ = std::move(*results.mutable_runs());
  console.WarnOfEach(policy::FindIdleRules(policy_, {&local_runs_}));
  ASSIGN_OR_RETURN(survey::Chosen chosen,
                   survey::ChooseLocalRuns(local_runs_, choice_, key));
  if (key.empty() && absl::StrContains(results.format(), ',')) {
    chosen.notes.push_back(
        absl::StrCat("The files are in several formats (", results.format(),
                     "), and are taken as parts of one job. If they are not, "
                     "rank each by itself."));
  }
  return chosen;
}

absl::StatusOr<survey::Chosen> SurveyInput::ChooseInFile(
    const std::string& path, Console& console) const {
  ASSIGN_OR_RETURN(const v1::Results results,
                   ReadInputs({path}, read_, console));
  // A plain result file says nothing of commits or environments.
  const bool placed = std::ranges::any_of(
      results.runs(), [](const v1::Run& run) { return !run.commit().empty(); });
  absl::StatusOr<survey::Chosen> chosen = survey::ChooseLocalRuns(
      results.runs(), placed ? choice_ : survey::Choice());
  RETURN_IF_ERROR(At(path, chosen.status()));
  return chosen;
}

absl::StatusOr<survey::Chosen> SurveyInput::ChooseEachFile(
    const Arguments& paths, Console& console) {
  survey::Chosen all;
  for (const std::string& path : paths) {
    if (std::ranges::count(paths, path) > 1) {
      return absl::InvalidArgumentError(absl::StrCat(path, " is named twice"));
    }
    ASSIGN_OR_RETURN(survey::Chosen own, ChooseInFile(path, console));
    for (v1::Run& run : own.runs) {
      (*run.mutable_labels())[survey::kByFile] = model::ToStorableText(path);
      *all.runs.Add() = std::move(run);
    }
    for (const std::string& note : own.notes) {
      all.notes.push_back(
          model::ToStorableText(absl::StrCat(path, ": ", note)));
    }
  }
  console.WarnOfEach(policy::FindIdleRules(policy_, {&all.runs}));
  return all;
}

absl::StatusOr<survey::Chosen> SurveyInput::UnderPolicy(
    absl::StatusOr<survey::Chosen> chosen) const {
  if (chosen.ok()) survey::FollowPolicy(policy_, chosen->runs);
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
