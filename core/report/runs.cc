#include "core/report/runs.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/model/normalize.h"
#include "core/model/series.h"
#include "core/report/attribution.h"
#include "core/report/numbers.h"
#include "core/report/words.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::report {
namespace {

constexpr int kListedMeasurements = 40;

// "±1.2%": a deviation that outliers do not inflate, of the trials, or of the
// samples where there is one trial.
std::string DescribeScatter(const v1::Measurement& measurement) {
  const model::Observation seen =
      model::Observe(measurement, /*with_samples=*/true);
  const absl::Span<const double> values =
      seen.trials.empty() ? seen.samples : seen.trials;
  if (values.size() < 3 || stats::Median(values) == 0) return "";
  return "±" + FormatShare(stats::RelativeScatter(values));
}

// How the first bad trial ended, and its last words.
std::string DescribeFailure(const v1::Measurement& measurement) {
  const auto is_bad = [](const v1::Trial& trial) {
    return model::IsFailure(trial.status());
  };
  const auto& trials = measurement.trials();
  const auto trial = std::ranges::find_if(trials, is_bad);
  if (trial == trials.end()) return "";
  std::vector<std::string> facts;
  if (trials.size() > 1) {
    facts.push_back(absl::StrCat(std::ranges::count_if(trials, is_bad), " of ",
                                 trials.size(), " trials"));
  }
  if (trial->has_limit()) {
    const double limit =
        trial->limit().seconds() + trial->limit().nanos() / 1e9;
    facts.push_back("ended after " + FormatValue(limit, "s"));
  } else if (trial->signal() != 0) {
    facts.push_back(absl::StrCat("signal ", trial->signal()));
  } else if (trial->has_exit_code()) {
    facts.push_back(absl::StrCat("exit status ", trial->exit_code()));
  }
  constexpr int kLongestOutput = 160;
  const absl::string_view output = absl::StripAsciiWhitespace(trial->output());
  facts.push_back(Text(output.substr(output.rfind('\n') + 1))
                      .Shortened(kLongestOutput)
                      .Render(/*color=*/false));
  return JoinFacts(std::move(facts));
}

void AddMeasurementRow(const v1::Measurement& measurement, Table& table) {
  int64_t samples = 0;
  for (const v1::Trial& trial : measurement.trials()) {
    samples += trial.samples_size();
  }
  const int trials = measurement.trials_size();
  const Tone tone = measurement.auxiliary() ? Tone::kFaint : Tone::kPlain;
  table.Add({{model::BenchmarkName(measurement), tone},
             {measurement.metric(), tone},
             {FormatValueOf(measurement, measurement.unit()), tone},
             {DescribeScatter(measurement), Tone::kFaint},
             {trials > 1 || samples > 1 ? FormatInteger(trials) : "", tone},
             {samples > trials ? FormatInteger(samples) : "", tone},
             DescribeStatus(measurement.status()),
             {DescribeFailure(measurement), Tone::kFaint}});
}

// Each series of a history, with its value in the last run that has it.
void RenderSeriesOfRuns(const v1::Results& results, bool all, Page& page) {
  struct Seen {
    const v1::Measurement* last;
    int runs;
  };
  std::vector<Seen> series;
  absl::flat_hash_map<std::string, size_t> places;
  std::set<absl::string_view> commits;
  for (const v1::Run& run : results.runs()) {
    commits.insert(run.commit());
    for (const v1::Measurement& measurement : run.measurements()) {
      const size_t place =
          places.try_emplace(model::SeriesKey(measurement), series.size())
              .first->second;
      if (place == series.size()) series.emplace_back();
      series[place] = {&measurement, series[place].runs + 1};
    }
  }
  page.AddParagraph(
      {JoinFacts({results.format(), FormatCount(results.runs_size(), "run"),
                  FormatCount(commits.size(), "commit"),
                  FormatCount(series.size(), "series", "series")}),
       Tone::kStrong});
  Table table{.columns = {{"benchmark", Column::kName},
                          {"metric", Column::kName},
                          {"runs", Column::kRight},
                          {"last value", Column::kRight},
                          {"", Column::kLeft, /*optional=*/true}}};
  for (const auto& [last, runs] : series) {
    if (!all && table.rows.size() == kListedMeasurements) break;
    table.Add({model::BenchmarkName(*last),
               last->metric(),
               FormatInteger(runs),
               DescribeOutcome(*last, last->unit()),
               {DescribeDirection(last->direction()), Tone::kFaint}});
  }
  page.AddGap();
  page.AddTable(table);
  AddRestNotice(series.size() - table.rows.size(), page);
}

std::string DescribeBranch(const v1::Run& run) {
  return run.has_pull_request()
             ? absl::StrCat("pull request ", run.pull_request().number())
             : run.branch();
}

std::string DescribeShard(const v1::Run& run) {
  return run.shard_count() == 0
             ? ""
             : absl::StrCat(run.shard(), "/", run.shard_count());
}

std::string Prefixed(absl::string_view prefix, const std::string& value) {
  return value.empty() ? "" : absl::StrCat(prefix, value);
}

}  // namespace

std::string DescribeExclusion(const v1::Run& run) {
  if (!run.has_exclusion()) return "";
  const v1::Exclusion& exclusion = run.exclusion();
  return absl::StrCat("by ", exclusion.author(), " on ",
                      FormatDate(exclusion.create_time()), ": ",
                      exclusion.reason());
}

std::string DescribeHardware(const v1::Hardware& hardware) {
  return JoinFacts(
      {hardware.cpu_model(), hardware.architecture(),
       hardware.cores() > 0 ? FormatCount(hardware.cores(), "core") : "",
       hardware.memory_bytes() > 0 ? FormatValue(hardware.memory_bytes(), "B")
                                   : "",
       hardware.kernel()});
}

std::string DescribeRun(const v1::Run& run) {
  return JoinFacts({Prefixed("commit ", ShortRevision(run.commit())),
                    DescribeBranch(run), run.environment(),
                    Prefixed("job ", run.job()),
                    Prefixed("shard ", DescribeShard(run))});
}

Table MakeMeasurementTable(const v1::Run& run) {
  Table table{.columns = {{"benchmark", Column::kName},
                          {"metric", Column::kName},
                          {"value", Column::kRight},
                          {"spread", Column::kRight, /*optional=*/true},
                          {"trials", Column::kRight},
                          {"samples", Column::kRight, /*optional=*/true},
                          {"status"},
                          {.layout = Column::kAside}}};
  for (const v1::Measurement& measurement : run.measurements()) {
    AddMeasurementRow(measurement, table);
  }
  return table;
}

void RenderMeasurements(const v1::Run& run, bool all, Page& page) {
  Table table = MakeMeasurementTable({});
  int failures = 0;
  int others = 0;
  for (const v1::Measurement& measurement : run.measurements()) {
    int& listed = model::IsFailure(measurement.status()) ? failures : others;
    if (all || listed++ < kListedMeasurements) {
      AddMeasurementRow(measurement, table);
    }
  }
  page.AddTable(table);
  AddRestNotice(run.measurements_size() - table.rows.size(), page);
  RenderProfiles(run, all, page);
}

void RenderResults(const v1::Results& results, bool all, Page& page) {
  if (results.runs_size() != 1) {
    RenderSeriesOfRuns(results, all, page);
    return;
  }
  const v1::Run& run = results.runs(0);
  page.AddParagraph(
      {JoinFacts({results.format(),
                  FormatCount(run.measurements_size(), "series", "series"),
                  DescribeRun(run)}),
       Tone::kStrong});
  page.AddGap();
  RenderMeasurements(run, all, page);
}

std::vector<RunFact> ListRunFacts(const v1::Run& run) {
  std::vector<RunFact> facts;
  const auto add = [&facts](const char* name, const std::string& value) {
    if (!value.empty()) facts.push_back({name, value});
  };
  const v1::PullRequest& pull = run.pull_request();
  add("run", run.id() > 0 ? absl::StrCat(run.id()) : "");
  add("excluded", DescribeExclusion(run));
  add("request id", run.request_id());
  add("commit",
      run.commit() + (run.dirty() ? ", with uncommitted changes" : ""));
  add("paired with", run.paired_base());
  add("branch", run.branch());
  add("pull request",
      JoinFacts({pull.number() > 0 ? absl::StrCat(pull.number()) : "",
                 Prefixed("into ", pull.target_branch()),
                 Prefixed("base ", ShortRevision(pull.base_commit())),
                 Prefixed("head ", ShortRevision(pull.head_commit()))}));
  add("environment", run.environment());
  add("hardware", DescribeHardware(run.hardware()));
  add("job",
      JoinFacts(
          {run.job(), Prefixed("build ", run.build()),
           run.attempt() > 0 ? absl::StrCat("attempt ", run.attempt()) : "",
           Prefixed("shard ", DescribeShard(run))}));
  add("started (UTC)", FormatTime(run.start_time()));
  add("origin", run.imported() ? "imported" : "");
  for (const auto& [kind, map] :
       {std::pair("link", &run.links()), std::pair("label", &run.labels()),
        std::pair("variable", &run.variables())}) {
    for (const auto& [key, value] : model::SortedEntries(*map)) {
      add(kind, absl::StrCat(key, "=", value));
    }
  }
  return facts;
}

void RenderRun(const v1::Run& run, bool all, Page& page) {
  Table facts{.columns = {{}, {.layout = Column::kProse}}};
  for (const auto& [name, value] : ListRunFacts(run))
    facts.Add({{name, Tone::kFaint}, value});
  page.AddTable(facts);
  page.AddGap();
  RenderMeasurements(run, all, page);
}

Table MakeRunTable(const model::Runs& runs) {
  Table table{.columns = {{"run", Column::kRight},
                          {"started (UTC)"},
                          {"commit", Column::kName},
                          {"branch", Column::kName},
                          {"environment", Column::kName},
                          {"job", Column::kName, /*optional=*/true},
                          {"shard"},
                          {.layout = Column::kAside}}};
  for (const v1::Run& run : runs) {
    table.Add({absl::StrCat(run.id()),
               FormatTime(run.start_time()),
               {ShortRevision(run.commit()), Tone::kAccent},
               DescribeBranch(run),
               run.environment(),
               run.job(),
               DescribeShard(run),
               {JoinFacts({run.dirty() ? "dirty" : "",
                           run.imported() ? "imported" : "",
                           Prefixed("excluded ", DescribeExclusion(run))}),
                Tone::kFaint}});
  }
  return table;
}

}  // namespace benchwatch::report
