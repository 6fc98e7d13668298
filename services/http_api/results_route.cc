#include "services/http_api/results_route.h"

#include <algorithm>
#include <cstdint>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "api/client/verdict.h"
#include "benchwatch/v1/http.pb.h"
#include "core/formats/read.h"
#include "core/formats/results_joiner.h"
#include "core/formats/syntax/decoder.h"
#include "core/model/json.h"
#include "core/model/reason.h"
#include "core/model/request_id.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/report/comparison_markdown.h"
#include "core/report/comparison_view.h"
#include "core/report/markdown.h"
#include "core/report/runs.h"
#include "core/secrets/secrets.h"
#include "core/submit/gate_flags.h"
#include "core/submit/input_flags.h"
#include "core/submit/receipts.h"
#include "core/submit/run_flags.h"
#include "core/submit/stamp.h"
#include "core/submit/step_flags.h"
#include "services/http_api/body.h"
#include "services/http_api/multipart.h"
#include "services/http_api/parameters.h"

namespace benchwatch::http_api {
namespace {

// Before and after gzip is undone.
constexpr int kResultFileMebibytes = 64;
// For a verdict that fails the gate: curl --fail fails, and does not retry.
constexpr int kUnprocessableContent = 422;

enum class Output { kJsonMessage, kText, kMarkdown };

struct ResultsParameters {
  void AddFlags(Flags& flags) {
    AddProjectFlag(flags, &project);
    flags.AddSwitch("--wait", "Answer with the comparison with the baseline.",
                    &wait);
    flags.AddSwitch(
        "--gate",
        "Wait, and answer with status 422 where `submit` would exit 1. "
        "--strict implies it.",
        &fails_request);
    flags.AddDuration("--wait-timeout TIME",
                      "How long to wait for the analysis (10m).",
                      &wait_timeout);
    flags.AddSwitch("--dry-run", "Show what was found, and store nothing.",
                    &dry_run);
    flags.AddChoice<Output>("--output FORM",
                            "json (the default), text or markdown.",
                            {{"json", Output::kJsonMessage},
                             {"text", Output::kText},
                             {"markdown", Output::kMarkdown}},
                            &output);
    gate.AddFlags(flags);
    run.AddCommitFlags(flags);
    run.AddFlags(flags, /*on_users_machine=*/false);
    submit::AddInputFlags(flags, &read);
    step.AddFlags(flags);
  }

  bool gates() const { return fails_request || gate.strict; }

  std::string project;
  bool wait = false;
  bool fails_request = false;
  absl::Duration wait_timeout = client::kUsualWaitForVerdict;
  bool dry_run = false;
  Output output = Output::kJsonMessage;
  submit::GateFlags gate;
  submit::RunFlags run;
  formats::ReadOptions read;
  submit::StepFlags step;
};

// A run's context where there is no checkout and no CI to ask.
absl::StatusOr<v1::Run> ContextFrom(const submit::Overrides& said) {
  if (said.commit.empty()) {
    return absl::InvalidArgumentError(
        "cannot tell which commit was measured; add commit=REV to the address");
  }
  v1::Run run;
  run.set_commit(said.commit);
  if (!said.parent.empty()) {
    v1::Commit& own = *run.add_ancestry();
    own.set_revision(said.commit);
    own.add_parents(said.parent);
  }
  run.set_branch(said.branch);
  run.set_environment(said.environment);
  if (said.pull_request.value_or(0) > 0) {
    v1::PullRequest& pull = *run.mutable_pull_request();
    pull.set_number(*said.pull_request);
    pull.set_target_branch(said.target_branch);
    pull.set_base_commit(said.base_commit);
    pull.set_head_commit(said.commit);
  } else if (!said.base_commit.empty() || !said.target_branch.empty()) {
    return absl::InvalidArgumentError(
        "base_commit and target_branch describe a pull request; add its number "
        "as pr=NUMBER");
  }
  return run;
}

// `size` plus the size of the text, which is what parsing takes memory for. A
// file that cannot be decoded is left for the reader to refuse.
absl::StatusOr<int64_t> UnpackedSize(std::istream& file, int64_t size = 0) {
  absl::Status fits;
  formats::Decode(file, [&](absl::string_view text) {
    size += std::ssize(text);
    return fits =
               RequireAtMost(size, kResultFileMebibytes, "the unpacked file");
  }).IgnoreError();
  RETURN_IF_ERROR(fits);
  return size;
}

// Reads the files of a form as `submit` reads its arguments.
absl::StatusOr<v1::Results> ReadForm(Body& body, const std::string& boundary,
                                     const formats::ReadOptions& options) {
  std::string bytes(body.size(), '\0');
  body.Rewind().read(bytes.data(), body.size());
  ASSIGN_OR_RETURN(const auto files, SplitForm(bytes, boundary));
  int64_t size = 0;
  for (const FormFile& file : files) {
    std::istringstream input{std::string(file.content)};
    ASSIGN_OR_RETURN(size, UnpackedSize(input, size));
  }
  RETURN_IF_ERROR(body.ReserveMemory(std::max(size, body.size())));
  formats::ResultsJoiner joiner;
  for (const FormFile& file : files) {
    std::istringstream input{std::string(file.content)};
    ASSIGN_OR_RETURN(v1::Results part,
                     formats::ReadResults(input, file.name, options));
    joiner.Add(std::move(part));
  }
  return std::move(joiner).Finish();
}

class PostedResults {
 public:
  explicit PostedResults(Call& call) : call_(call) {}

  absl::StatusOr<runtime::HttpResponse> Serve() {
    RETURN_IF_ERROR(call_.Admit());
    Flags flags;
    given_.AddFlags(flags);
    RETURN_IF_ERROR(ReadParameters(call_.request(), flags));
    RETURN_IF_ERROR(given_.step.Check());
    RETURN_IF_ERROR(EnterProject(call_, v1::RIGHT_WRITE, given_.project));
    ASSIGN_OR_RETURN(client::Client api, call_.Connect(given_.project));

    model::Runs runs;
    v1::UploadRunsResponse stored;
    {
      Body body(call_);
      ASSIGN_OR_RETURN(runs, Read(body));
      RETURN_IF_ERROR(Complete(runs));
      if (given_.dry_run) return AnswerDryRun(std::move(runs));
      ASSIGN_OR_RETURN(stored, api.Upload(runs, [](double) {}));
      summary_ = submit::DescribeReceipts(stored, runs, given_.project);
      // The body's share of memory ends here, before what may be a long wait.
      for (v1::Run& run : runs) {
        run.mutable_measurements()->DeleteSubrange(0, run.measurements_size());
        run.mutable_profiles()->DeleteSubrange(0, run.profiles_size());
      }
    }
    *answer_.mutable_receipts() = stored.receipts();
    if (given_.wait || given_.gates()) {
      ASSIGN_OR_RETURN(
          *answer_.mutable_comparison(),
          client::JudgeOnServer(runs, stored, given_.wait_timeout, api));
      answer_.set_verdict(answer_.comparison().verdict());
      answer_.set_passed(given_.gate.Passes(answer_.comparison()));
    }
    runtime::HttpResponse response = Render();
    if (given_.gates() && !answer_.passed())
      response.status = kUnprocessableContent;
    return response;
  }

 private:
  absl::StatusOr<model::Runs> Read(Body& body) {
    RETURN_IF_ERROR(body.Receive(kResultFileMebibytes));
    ASSIGN_OR_RETURN(const int64_t size, UnpackedSize(body.Rewind()));
    RETURN_IF_ERROR(body.ReserveMemory(size));
    formats::ReadOptions options = given_.read;
    options.name = given_.run.name;
    options.interrupted = given_.step.unfinished();
    options.reads_hardware = true;
    options.takes_profiles = true;
    const std::string boundary =
        BoundaryOf(call_.request().Header("Content-Type"));
    absl::StatusOr<v1::Results> read =
        boundary.empty()
            ? formats::ReadResults(body.Rewind(), "the file", options)
            : ReadForm(body, boundary, options);
    if (read.ok() && read->runs(0).measurements().empty()) {
      read = absl::InvalidArgumentError(
          "a profile holds no results of its own; send both files, as with "
          "`curl -F file=@results.json -F file=@profile.folded`");
    }
    model::Runs runs;
    if (read.ok()) {
      runs = std::move(*read->mutable_runs());
      *answer_.mutable_warnings() = read->warnings();
    } else if (!absl::IsInvalidArgument(read.status()) ||
               model::ReasonOf(read.status()) == "REQUEST_TOO_LARGE") {
      return read.status();
    } else if (!given_.step.unfinished()) {
      return model::WithReason(read.status(), "INVALID_RESULTS");
    } else if (size > 0) {
      answer_.add_warnings(model::ToStorableText(
          absl::StrCat("left out ", read.status().message())));
    }
    RETURN_IF_ERROR(submit::RefuseHistory(runs));
    if (!given_.step.unfinished()) return runs;
    return given_.step.WithItsEnd(
        runs, options.name.empty() ? given_.run.overrides.job : options.name);
  }

  absl::Status Complete(model::Runs& runs) {
    given_.run.renames = !given_.step.given();
    // One that had learned this process's environment would show a caller which
    // of their texts are the server's secrets.
    secrets::Masker masker;
    masker.LearnVariable(secrets::kTokenVariable, call_.request().token);
    const auto find_context = [this](submit::Overrides said) {
      if (said.environment.empty()) {
        said.environment = "default";
        answer_.add_warnings(
            "the run is in the environment \"default\", as nothing names one; "
            "add "
            "environment=NAME if several kinds of machine report");
      }
      return ContextFrom(said);
    };
    for (v1::Run& run : runs) {
      if (run.environment().empty())
        run.set_environment(call_.caller().environment);
      RETURN_IF_ERROR(
          submit::CompleteRun(given_.run, masker, find_context, run));
    }
    model::AssignRequestIds(&runs);
    return absl::OkStatus();
  }

  runtime::HttpResponse AnswerDryRun(model::Runs runs) {
    summary_ =
        "Dry run: nothing is stored. Found " + submit::SummarizeRuns(runs);
    *answer_.mutable_runs() = std::move(runs);
    return Render();
  }

  runtime::HttpResponse Render() const {
    if (given_.output == Output::kJsonMessage)
      return {200, kJson, model::ToJson(answer_) + "\n"};
    std::vector<std::string> remarks = {summary_};
    for (const std::string& warning : answer_.warnings())
      remarks.push_back("warning: " + warning);
    for (const v1::Receipt& receipt : answer_.receipts()) {
      for (const std::string& warning : receipt.warnings())
        remarks.push_back("warning: " + warning);
    }
    if (answer_.has_comparison())
      remarks.push_back(given_.gate.StrictNote(answer_.comparison()));
    return given_.output == Output::kText ? RenderText(remarks)
                                          : RenderMarkdown(remarks);
  }

  runtime::HttpResponse RenderText(
      const std::vector<std::string>& remarks) const {
    report::Page page({});
    for (const std::string& remark : remarks) page.AddParagraph(remark);
    for (const v1::Run& run : answer_.runs()) {
      page.AddGap();
      report::RenderRun(run, given_.gate.all_rows, page);
    }
    page.AddGap();
    if (answer_.has_comparison()) {
      report::RenderComparison(answer_.comparison(), given_.gate.all_rows,
                               page);
    }
    return {200, "text/plain; charset=utf-8", page.text()};
  }

  runtime::HttpResponse RenderMarkdown(
      const std::vector<std::string>& remarks) const {
    // With the remarks, it still fits into a comment on GitHub.
    constexpr size_t kMostBytes = 60'000;
    std::string markdown;
    if (answer_.has_comparison())
      markdown = report::ComparisonMarkdown(answer_.comparison(), kMostBytes);
    for (const std::string& remark : remarks)
      markdown += report::MarkdownParagraph(remark);
    return {200, "text/markdown; charset=utf-8", markdown};
  }

  Call& call_;
  ResultsParameters given_;
  v1::PostResultsResponse answer_;
  // What was stored, for people.
  std::string summary_;
};

}  // namespace

Route ResultsRoute() {
  return {
      .method = "POST",
      .path = "/api/v1/results",
      .serve = [](Call& call) { return PostedResults(call).Serve(); },
      .name = "PostResults",
      .description =
          "Stores a result file in any format, which may be compressed with "
          "gzip, and can wait for its verdict. A multipart form may hold "
          "several files, and profiles. The parameters are the flags "
          "of `benchwatch submit`. Needs write rights.",
      .parameters = DescribeParameters<ResultsParameters>(),
      .answer = v1::PostResultsResponse::descriptor()};
}

}  // namespace benchwatch::http_api
