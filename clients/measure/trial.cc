#include "clients/measure/trial.h"

#include <cstring>
#include <filesystem>
#include <fstream>
#include <limits>
#include <memory>
#include <optional>
#include <random>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "clients/measure/capture.h"
#include "clients/measure/checksum.h"
#include "clients/measure/fresh_file.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/times.h"
#include "core/model/validate.h"
#include "core/secrets/runs.h"

namespace benchwatch::measure {
namespace {

constexpr char kPrinted[] = "-";
// A command that is only to be timed must not fill the disk, nor wait long for
// a search of its output.
constexpr int64_t kMaxUnaskedOutputBytes = int64_t{32} << 20;

std::vector<std::string> ResultSources(const TrialPlan& plan) {
  if (plan.time_only) return {};
  if (plan.result_files.empty()) return {kPrinted};
  return plan.result_files;
}

std::filesystem::path ResultPath(const TrialPlan& plan,
                                 const std::string& file) {
  if (plan.process.directory == ".") return file;
  return std::filesystem::path(plan.process.directory) / file;
}

absl::StatusOr<v1::Results> ReadOneRun(std::istream& input,
                                       const std::string& name,
                                       const TrialPlan& plan) {
  ASSIGN_OR_RETURN(v1::Results results,
                   formats::ReadResults(input, name, plan.read));
  if (results.runs_size() > 1) {
    return absl::InvalidArgumentError(
        absl::StrCat(name, ": holds a history of ", results.runs_size(),
                     " runs, not the results of one; store a history with "
                     "`benchwatch import`"));
  }
  return results;
}

absl::StatusOr<v1::Results> ReadWritten(const std::string& file,
                                        const TrialPlan& plan) {
  std::ifstream input(ResultPath(plan, file), std::ios::binary);
  if (!input) {
    return absl::InvalidArgumentError(
        absl::StrCat("the command did not write ", model::Quote(file)));
  }
  return ReadOneRun(input, file, plan);
}

// What a process printed. The streams stay apart, since a harness may log to
// one in the middle of a document on the other.
class CapturedOutput {
 public:
  explicit CapturedOutput(int64_t max_bytes)
      : out_(max_bytes), err_(max_bytes) {}

  void Append(Stream stream, absl::string_view text) {
    (stream == Stream::kOut ? out_ : err_).Append(text);
  }

  // The results on standard output, else those on standard error.
  absl::StatusOr<v1::Results> Read(const TrialPlan& plan) {
    absl::Status problem;
    for (auto [spool, name] :
         {std::pair(&out_, "the command's output"),
          std::pair(&err_, "the command's error output")}) {
      if (spool->empty()) continue;
      ASSIGN_OR_RETURN(std::istream * input, spool->Rewind());
      absl::StatusOr<v1::Results> results = ReadOneRun(*input, name, plan);
      if (results.ok()) return results;
      problem.Update(results.status());
    }
    problem.Update(absl::InvalidArgumentError("the command printed nothing"));
    return problem;
  }

 private:
  Spool out_;
  Spool err_;
};

void AddReported(v1::Results results, v1::Results& all) {
  if (all.runs().empty()) {
    all.add_runs();
    all.set_format(results.format());
  }
  all.mutable_warnings()->MergeFrom(results.warnings());
  for (v1::Measurement& measurement :
       *results.mutable_runs(0)->mutable_measurements()) {
    *all.mutable_runs(0)->add_measurements() = std::move(measurement);
  }
}

void ReadReported(TrialPlan plan, CapturedOutput& printed,
                  TrialOutcome& outcome) {
  const ProcessResult& ending = outcome.ending;
  plan.read.interrupted =
      ending.timed_out || ending.signal != 0 || ending.exit_code != 0;
  for (const std::string& source : ResultSources(plan)) {
    absl::StatusOr<v1::Results> results =
        source == kPrinted ? printed.Read(plan) : ReadWritten(source, plan);
    if (results.ok()) {
      AddReported(*std::move(results), outcome.reported);
    } else if (plan.RequiresResults()) {
      outcome.unreadable.Update(results.status());
    } else if (absl::IsResourceExhausted(results.status())) {
      outcome.reported.add_warnings(std::string(results.status().message()));
    }
  }
}

// `printed` has seen the standard output.
absl::Status CheckOutput(const TrialPlan& plan, Checksum& printed) {
  const std::string& file = plan.checksum_file;
  const std::optional<std::string> found =
      file.empty() ? printed.Finish() : ChecksumOfFile(ResultPath(plan, file));
  if (found == plan.checksum) return absl::OkStatus();
  return absl::DataLossError(
      found
          ? absl::StrCat("wrong output: the SHA-256 of ",
                         file.empty() ? "what it printed" : model::Quote(file),
                         " is ", *found)
          : "wrong output: the command did not write " + model::Quote(file));
}

void FailReported(const v1::Trial& process, v1::Results& reported) {
  for (v1::Run& run : *reported.mutable_runs()) {
    for (v1::Measurement& measurement : *run.mutable_measurements()) {
      if (measurement.trials().empty()) {
        v1::Trial& only = *measurement.add_trials();
        if (measurement.has_value()) only.set_value(measurement.value());
      }
      measurement.clear_value();
      measurement.set_status(process.status());
      for (v1::Trial& trial : *measurement.mutable_trials()) {
        trial.set_status(process.status());
        trial.set_signal(process.signal());
        if (process.has_exit_code()) trial.set_exit_code(process.exit_code());
      }
    }
  }
}

v1::Trial DescribeProcess(const TrialPlan& plan, const TrialOutcome& outcome,
                          const Tail& tail) {
  const ProcessResult& ending = outcome.ending;
  v1::Trial trial;
  if (ending.timed_out) {
    trial.set_status(v1::STATUS_TIMED_OUT);
    *trial.mutable_limit() = model::ToProto(plan.process.timeout);
  } else if (ending.signal != 0) {
    trial.set_status(v1::STATUS_FAILED);
    trial.set_signal(ending.signal);
  } else {
    trial.set_status(ending.exit_code == 0 ? v1::STATUS_OK : v1::STATUS_FAILED);
    trial.set_exit_code(ending.exit_code);
  }
  absl::Status fault = outcome.wrong_output;
  fault.Update(outcome.unreadable);
  if (trial.status() != v1::STATUS_OK) {
    trial.set_output(tail.Text());
  } else if (!fault.ok()) {
    trial.set_status(v1::STATUS_FAILED);
    trial.set_output(
        model::ToStorableText(fault.message(), model::kMaxOutputBytes));
  }
  return trial;
}

void MaskOutcome(const Process& process, TrialOutcome& outcome) {
  secrets::Masker masker = secrets::Masker::OfEnvironment();
  masker.LearnCommand(process.words);
  secrets::MaskTrial(masker, outcome.process);
  for (v1::Run& run : *outcome.reported.mutable_runs()) {
    secrets::MaskRun(masker, run);
  }
  for (std::string& warning : *outcome.reported.mutable_warnings()) {
    warning = masker.MaskOutput(warning);
  }
  outcome.unreadable =
      absl::Status(outcome.unreadable.code(),
                   masker.MaskOutput(outcome.unreadable.message()));
}

}  // namespace

bool TrialPlan::RequiresResults() const {
  return !result_files.empty() || !read.format.empty() ||
         !read.pattern.empty() || !read.start_pattern.empty() ||
         !read.end_pattern.empty();
}

std::vector<std::filesystem::path> TrialPlan::ResultPaths() const {
  std::vector<std::filesystem::path> paths;
  for (const std::string& source : ResultSources(*this)) {
    if (source != kPrinted) paths.push_back(ResultPath(*this, source));
  }
  return paths;
}

absl::StatusOr<TrialOutcome> RunTrial(Launcher& launcher, const TrialPlan& plan,
                                      uint64_t seed, const Listener& listener) {
  const std::vector<std::string> sources = ResultSources(plan);
  std::vector<std::unique_ptr<FreshFile>> fresh;
  for (const std::filesystem::path& path : plan.ResultPaths()) {
    ASSIGN_OR_RETURN(fresh.emplace_back(), FreshFile::Expect(path));
  }
  if (!plan.checksum_file.empty()) {
    ASSIGN_OR_RETURN(fresh.emplace_back(),
                     FreshFile::Expect(ResultPath(plan, plan.checksum_file)));
  }

  const bool keep_all = absl::c_linear_search(sources, kPrinted);
  CapturedOutput printed(plan.RequiresResults()
                             ? std::numeric_limits<int64_t>::max()
                             : kMaxUnaskedOutputBytes);
  Tail tail;
  Checksum checksum;
  const bool sums_printed =
      !plan.checksum.empty() && plan.checksum_file.empty();
  Listener recorder = listener;
  recorder.on_output = [&](Stream stream, absl::string_view text) {
    tail.Append(text);
    if (sums_printed && stream == Stream::kOut) checksum.Append(text);
    if (keep_all) printed.Append(stream, text);
    if (listener.on_output) listener.on_output(stream, text);
  };
  Process process = plan.process;
  ApplyFilter(plan.filter, process);
  process.words.insert(process.words.begin(), plan.wrapper.begin(),
                       plan.wrapper.end());
  for (const std::string& name : secrets::CredentialVariables()) {
    process.variables.push_back(name);
  }
  process.variables.push_back(absl::StrCat("BENCHWATCH_SEED=", seed));

  TrialOutcome outcome;
  ASSIGN_OR_RETURN(outcome.ending, launcher.Run(process, recorder));
  ReadReported(plan, printed, outcome);
  if (!plan.checksum.empty())
    outcome.wrong_output = CheckOutput(plan, checksum);
  outcome.process = DescribeProcess(plan, outcome, tail);
  if (!outcome.wrong_output.ok())
    FailReported(outcome.process, outcome.reported);
  outcome.process.set_seed(seed);
  MaskOutcome(process, outcome);
  outcome.has_process_metrics = !LacksAnyDropped(plan.filter, outcome.reported);
  return outcome;
}

bool IsSpoiltByFilter(const BenchmarkFilter& filter,
                      const TrialOutcome& trial) {
  return !filter.empty() && (trial.process.status() != v1::STATUS_OK ||
                             !HasAllKept(filter, trial.reported));
}

int RandomSeed() {
  std::random_device entropy;
  return std::uniform_int_distribution(1, 1 << 30)(entropy);
}

std::string DescribeOutcome(const v1::Trial& trial) {
  if (trial.status() == v1::STATUS_TIMED_OUT) {
    return absl::StrCat("timed out after ",
                        absl::FormatDuration(model::FromProto(trial.limit())));
  }
  if (trial.signal() != 0) {
    return absl::StrCat("signal ", trial.signal(), " (",
                        strsignal(trial.signal()), ")");
  }
  if (trial.status() == v1::STATUS_FAILED && trial.exit_code() == 0) {
    return trial.output();
  }
  return absl::StrCat("exit status ", trial.exit_code());
}

}  // namespace benchwatch::measure
