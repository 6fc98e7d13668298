#include "clients/cli/submit/submitter.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "api/client/client.h"
#include "api/client/errors.h"
#include "api/client/saved_runs.h"
#include "clients/cli/files/folder_index.h"
#include "clients/cli/files/input.h"
#include "clients/cli/files/saved_names.h"
#include "clients/cli/submit/status_gate.h"
#include "clients/cli/submit/verdict.h"
#include "core/model/reason.h"
#include "core/model/request_id.h"
#include "core/model/status_macros.h"
#include "core/report/runs.h"
#include "core/submit/receipts.h"
#include "core/submit/stamp.h"

namespace benchwatch::cli {
namespace {

// The overrides that a result file can fill in.
auto FileFacts(const ci::Overrides& o) {
  return std::tuple(o.commit, o.branch, o.environment, o.job, o.pull_request,
                    o.base_commit, o.target_branch,
                    o.hardware.SerializeAsString());
}

// Returns the file, or the folder if there are several.
absl::StatusOr<std::string> SaveRuns(const model::Runs& runs,
                                     const std::string& folder) {
  std::string path;
  for (const v1::Run& run : runs) {
    ASSIGN_OR_RETURN(path, client::SaveRun(run, folder));
  }
  return runs.size() == 1 ? path : folder;
}

}  // namespace

void Submitter::AddFlags(Flags& flags) {
  flags.StartGroup("Sending");
  flags.AddSwitch("--wait",
                  "Print the comparison with the baseline, and exit 1 on a "
                  "regression. --strict implies it.",
                  &wait_);
  flags.AddSwitch("--dry-run", "Show what was found, and store nothing.",
                  &dry_run_);
  flags.AddText("--save DIR",
                "Use no server: add the run to this folder. With --wait, judge "
                "it against the runs there.",
                &save_folder_);
  flags.AddDuration("--retry-for TIME",
                    "How long to try a server that is down (5s).", &retry_for_);
  flags.AddText("--unsent DIR",
                "Where the run is saved if it stays down (benchwatch-unsent).",
                &unsent_folder_);
  flags.AddDuration("--wait-timeout TIME",
                    "How long to wait for the analysis (10m).", &wait_timeout_);
  gate_.AddFlags(flags);
  flags.AddSwitch("--status-gate",
                  "With --wait, exit 0 on a pull request's regression once the "
                  "forge has it as a commit status.",
                  &status_gate_);
  run_flags_.AddCommitFlags(flags);
  run_flags_.AddFlags(flags);
  AddInputFlags(flags, &read_options_);
}

formats::ReadOptions Submitter::read_options() const {
  formats::ReadOptions options = read_options_;
  options.name = run_flags_.name;
  return options;
}

bool Submitter::HasDestination(const Session& session) const {
  return session.NamesServer() || !save_folder_.empty() || waits() || dry_run_;
}

absl::Status Submitter::CheckPolicy(const Session& session) const {
  const bool uploads =
      save_folder_.empty() && !dry_run_ && HasDestination(session);
  return uploads ? policy_.RefuseWithServer() : policy_.Read().status();
}

absl::Status Submitter::FindContext(Session& session) {
  RETURN_IF_ERROR(CheckPolicy(session));
  if (save_folder_.empty()) RETURN_IF_ERROR(session.Connect().status());
  run_flags_.overrides.measures_checkout = true;
  return FindContextFor(submit::WithFactsOf({}, run_flags_.overrides), session);
}

absl::Status Submitter::FindContextFor(const ci::Overrides& overrides,
                                       Session& session) {
  if (context_ && FileFacts(overrides) == FileFacts(context_overrides_)) {
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(ci::Context context, ci::FindContext(overrides));
  session.console().WarnOfEach(context.warnings);
  if (context.run.commit().empty()) {
    constexpr char kNoCommit[] =
        "cannot tell which commit was measured, as neither git nor a CI names "
        "one\nPass --commit REV, or --repo DIR for a checkout elsewhere.";
    if (!dry_run_) return absl::InvalidArgumentError(kNoCommit);
    session.console().Warn(kNoCommit);
  }
  context_ = std::move(context);
  context_overrides_ = overrides;
  return absl::OkStatus();
}

absl::Status Submitter::Complete(v1::Run& run, Session& session) {
  const auto find_context =
      [&](const ci::Overrides& overrides) -> absl::StatusOr<v1::Run> {
    RETURN_IF_ERROR(FindContextFor(overrides, session));
    return context_->run;
  };
  return submit::CompleteRun(run_flags_, secrets::Masker::OfEnvironment(),
                             find_context, run);
}

absl::StatusOr<Delivery> Submitter::Send(model::Runs runs, Session& session) {
  if (runs.empty()) {
    return absl::InvalidArgumentError(
        "there are no results\n`benchwatch parse FILE` shows what is read from "
        "a file.");
  }
  RETURN_IF_ERROR(CheckPolicy(session));
  const bool were_saved = std::ranges::all_of(runs, submit::IsReadyToSend);
  for (v1::Run& run : runs) RETURN_IF_ERROR(Complete(run, session));
  model::AssignRequestIds(&runs);

  Delivery delivery;
  delivery.results.set_format("benchwatch");
  *delivery.results.mutable_runs() = std::move(runs);
  if (dry_run_) return delivery;
  RETURN_IF_ERROR(save_folder_.empty() ? Upload(delivery, were_saved, session)
                                       : Save(delivery, session));
  return delivery;
}

absl::Status Submitter::Save(Delivery& delivery, Session& session) const {
  const model::Runs& runs = delivery.results.runs();
  ASSIGN_OR_RETURN(const std::string path, SaveRuns(runs, save_folder_));
  session.Say(absl::StrCat("Saved ", path, ": ", submit::SummarizeRuns(runs)));
  WarnOfChangingNames(*runs.rbegin(), save_folder_, session.console());
  if (!waits()) {
    RefreshFolderIndex(save_folder_, session.console());
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const v1::Policy rules, policy_.Read());
  ASSIGN_OR_RETURN(delivery.comparison,
                   JudgeInFolder(runs, save_folder_, rules, session.console()));
  return absl::OkStatus();
}

absl::Status Submitter::Upload(Delivery& delivery, bool were_saved,
                               Session& session) const {
  const model::Runs& runs = delivery.results.runs();
  ASSIGN_OR_RETURN(client::Client server, session.Connect(retry_for_));

  absl::StatusOr<v1::UploadRunsResponse> stored =
      server.Upload(runs, [&session](double share) {
        session.console().ShowProgress("Uploading", share > 0 ? share : -1);
      });
  if (!stored.ok()) {
    if (!client::IsServerFailure(stored.status())) return stored.status();
    return were_saved ? client::WithAdvice(stored.status(),
                                           "The saved files are untouched. "
                                           "Repeat this command later.")
                      : SaveAfterFailure(runs, stored.status(), session);
  }
  for (const v1::Receipt& receipt : stored->receipts()) {
    session.console().WarnOfEach(receipt.warnings());
  }
  session.Say(
      submit::DescribeReceipts(*stored, runs, server.options().project));
  delivery.receipts = *std::move(stored);
  if (!waits()) return absl::OkStatus();
  session.console().ShowProgress("Waiting for the analysis");
  ASSIGN_OR_RETURN(
      delivery.comparison,
      client::JudgeOnServer(runs, *delivery.receipts, wait_timeout_, server));
  return absl::OkStatus();
}

absl::Status Submitter::SaveAfterFailure(const model::Runs& runs,
                                         const absl::Status& failure,
                                         const Session& session) const {
  absl::StatusOr<std::string> path = SaveRuns(runs, unsent_folder_);
  if (!path.ok()) {
    // The working folder may be read-only.
    std::error_code ignored;
    std::string folder =
        std::filesystem::temp_directory_path(ignored) / "benchwatch-XXXXXX";
    if (mkdtemp(folder.data()) != nullptr) path = SaveRuns(runs, folder);
  }
  if (!path.ok()) {
    return client::WithAdvice(failure,
                              absl::StrCat("The results are not stored, and ",
                                           path.status().message(), "."));
  }
  return client::WithAdvice(
      failure, absl::StrCat("The results are saved. Send them later with:\n"
                            "  benchwatch submit ",
                            ShellWord(*path), session.ServerFlags(),
                            model::ReasonOf(failure) == "WRONG_ENVIRONMENT"
                                ? " --environment NAME"
                                : ""));
}

void Submitter::RenderDryRun(const v1::Results& results,
                             report::Page& page) const {
  page.AddParagraph({"Dry run: nothing is stored.", report::Tone::kStrong});
  page.AddGap();
  if (results.runs_size() > 1) {
    for (const v1::Run& run : results.runs()) {
      page.AddParagraph(report::DescribeRun(run));
    }
    page.AddGap();
    report::RenderResults(results, gate_.all_rows, page);
    return;
  }
  const v1::Run& run = results.runs(0);
  if (!context_) {
    report::RenderRun(run, gate_.all_rows, page);
    return;
  }
  report::Table table{.columns = {{}, {"", report::Column::kFullName}, {}}};
  const auto add = [&table](const ci::Note& note) {
    table.Add({{note.field, report::Tone::kFaint},
               note.value,
               {"from " + note.source, report::Tone::kFaint}});
  };
  for (const ci::Note& note : context_->notes) {
    if (note.field != "shard" || run_flags_.shard_count == 0) add(note);
  }
  if (run_flags_.shard_count > 0) {
    add({"shard", absl::StrCat(run.shard(), "/", run.shard_count()),
         "--shard"});
  }
  for (const auto& [key, value] : run_flags_.labels) {
    add({"label", absl::StrCat(key, "=", value), "--label"});
  }
  page.AddTable(table);
  page.AddGap();
  report::RenderMeasurements(run, gate_.all_rows, page);
}

absl::StatusOr<ExitStatus> Submitter::Report(
    const absl::StatusOr<Delivery>& delivery, Session& session) const {
  if (!delivery.ok()) return gate_.Fail(delivery.status(), session);
  if (delivery->comparison) {
    if (session.output() == Output::kText) session.console().Print("\n");
    const ExitStatus status = gate_.Report(*delivery->comparison, session);
    // A status knows nothing of --strict.
    if (status == kExitOk || !status_gate_ || gate_.strict ||
        !delivery->receipts)
      return status;
    ASSIGN_OR_RETURN(client::Client server, session.Connect(retry_for_));
    return HandOverToStatus(*delivery->comparison, server,
                            std::min(wait_timeout_, absl::Minutes(2)),
                            session.console())
               ? kExitOk
               : status;
  }
  if (delivery->receipts) {
    session.Answer(*delivery->receipts, [](report::Page&) {});
  } else {
    session.Answer(delivery->results, [&](report::Page& page) {
      if (dry_run_) RenderDryRun(delivery->results, page);
    });
  }
  return kExitOk;
}

}  // namespace benchwatch::cli
