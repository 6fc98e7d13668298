#include "clients/measure/google_report.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "clients/measure/descriptor.h"
#include "clients/measure/filter.h"
#include "clients/measure/temporary_folder.h"
#include "core/formats/syntax/json.h"
#include "core/model/status_macros.h"

namespace benchwatch::measure {
namespace {

void AddReportRow(const formats::Json& row, GoogleBenchmarkRun& benchmark) {
  benchmark.threads = std::max(1, row["threads"].Count());
  if (row["run_type"].Text() != "iteration") return;
  if (row["repetition_index"].Count() == 0) ++benchmark.namesakes;
  if (row["error_occurred"].is_true()) {
    benchmark.status = v1::STATUS_FAILED;
    benchmark.message = row["error_message"].Text();
  } else if (row["skipped"].is_true()) {
    benchmark.status = v1::STATUS_SKIPPED;
    benchmark.message = row["skip_message"].Text();
  }
  double iterations = 0;
  if (absl::SimpleAtod(row["iterations"].Text(), &iterations) &&
      iterations >= 0 && iterations < 1e15) {
    benchmark.last_iterations = static_cast<int64_t>(iterations);
    benchmark.all_iterations += benchmark.last_iterations;
  }
}

// `text` has the JSON reports of any number of programs.
std::vector<GoogleBenchmarkRun> ParseReports(absl::string_view text) {
  constexpr absl::string_view kEndOfReport = "\n}\n";
  std::vector<GoogleBenchmarkRun> benchmarks;
  std::map<std::string, size_t> places;
  for (const absl::string_view piece : absl::StrSplit(text, kEndOfReport)) {
    const absl::StatusOr<formats::Json> report =
        formats::Json::Parse(absl::StrCat(piece, kEndOfReport), 1);
    if (!report.ok()) continue;
    for (const formats::Json& row : (*report)["benchmarks"].items()) {
      // A fit of complexity is no benchmark.
      if (row.Has("big_o") || row.Has("rms") || !row.Has("run_name")) continue;
      const std::string name = row["run_name"].Text();
      const auto [place, is_new] = places.try_emplace(name, benchmarks.size());
      if (is_new) benchmarks.push_back({.name = name});
      AddReportRow(row, benchmarks[place->second]);
    }
  }
  return benchmarks;
}

}  // namespace

absl::StatusOr<ReportedTrial> RunWithGoogleReport(Launcher& launcher,
                                                  TrialPlan plan, uint64_t seed,
                                                  const Listener& listener) {
  constexpr int kPipeBytes = 1 << 20;
  ASSIGN_OR_RETURN(const TemporaryFolder folder, TemporaryFolder::Create());
  const std::string path = folder.path() / "report";
  // With this end open for writing too, the pipe outlasts each program.
  const Descriptor pipe(
      mkfifo(path.c_str(), S_IRUSR | S_IWUSR) == 0
          ? open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC)
          : -1);
  if (pipe.get() < 0) {
    return absl::FailedPreconditionError(absl::StrCat(
        "cannot create the pipe ", path, "; set TMPDIR to another folder"));
  }
  fcntl(pipe.get(), F_SETPIPE_SZ, kPipeBytes);
  SetGoogleFlag("out", path, plan.process);
  SetGoogleFlag("out_format", "json", plan.process);
  SetGoogleFlag("report_aggregates_only", "false", plan.process);

  std::string text;
  const auto drain = [&] {
    char buffer[65536];
    for (ssize_t size; (size = read(pipe.get(), buffer, sizeof buffer)) > 0;) {
      text.append(buffer, size);
    }
  };
  Listener draining = listener;
  draining.on_tick = [&] {
    drain();
    if (listener.on_tick) listener.on_tick();
  };
  ASSIGN_OR_RETURN(TrialOutcome outcome,
                   RunTrial(launcher, plan, seed, draining));
  drain();
  return ReportedTrial{std::move(outcome), ParseReports(text)};
}

void FixGoogleIterations(int64_t iterations, int repetitions,
                         Process& process) {
  // One iteration always fills a time of 0.
  SetGoogleFlag("min_time",
                iterations == 1 ? "0" : absl::StrCat(iterations, "x"), process);
  SetGoogleFlag("min_warmup_time", "0", process);
  SetGoogleFlag("repetitions", absl::StrCat(repetitions), process);
}

}  // namespace benchwatch::measure
