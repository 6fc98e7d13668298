#include "tests/core/analysis/fake_history.h"

#include <cmath>
#include <iterator>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/model/normalize.h"
#include "core/model/packed_runs.h"
#include "core/query/detect.h"
#include "core/query/file_store.h"

namespace benchwatch::analysis {
namespace {

std::string EnumWord(const std::string& name) {
  return absl::AsciiStrToLower(name.substr(name.find('_') + 1));
}

}  // namespace

LevelAt SteppedLevels(std::map<int, double> levels) {
  levels.try_emplace(0, 1);
  return [levels = std::move(levels)](int commit) {
    return std::prev(levels.upper_bound(commit))->second;
  };
}

v1::Run& FakeHistory::RunAt(int commit, const FakeLane& lane) {
  v1::Run*& run = by_lane_[{commit, lane.environment, lane.job, lane.shard}];
  if (run != nullptr) return *run;
  run = runs_.Add();
  run->set_request_id(absl::StrCat(runs_.size()));
  run->set_commit(absl::StrCat("c", commit));
  run->set_environment(lane.environment);
  run->set_job(lane.job);
  run->set_shard(lane.shard);
  v1::Commit& own = *run->add_ancestry();
  own.set_revision(run->commit());
  own.set_subject(absl::StrCat("Change ", commit));
  own.mutable_time()->set_seconds(1'700'000'000 + 3600 * commit);
  *run->mutable_start_time() = own.time();
  if (commit > 0) own.add_parents(absl::StrCat("c", commit - 1));
  return *run;
}

v1::Measurement& FakeHistory::Measure(int commit, const std::string& benchmark,
                                      double value, const FakeLane& lane) {
  v1::Measurement& measurement = *RunAt(commit, lane).add_measurements();
  measurement.set_benchmark(benchmark);
  measurement.set_unit("s");
  measurement.set_value(value);
  return measurement;
}

void FakeHistory::AddSeries(const std::string& benchmark, int count,
                            const LevelAt& level, double noise,
                            const FakeLane& lane) {
  for (int commit = 0; commit < count; ++commit) {
    Measure(commit, benchmark, level(commit) * Noise(noise), lane);
  }
}

double FakeHistory::Noise(double deviation) {
  return std::exp(deviation * std::normal_distribution<double>()(random_));
}

bool FakeHistory::Chance(double share) {
  return std::bernoulli_distribution(share)(random_);
}

v1::Detection FakeHistory::Detect(int threads, int part_points) const {
  model::PackedRuns packed;
  model::PackedRuns::Packer packer(packed);
  for (v1::Run run : runs_) {
    model::NormalizeRun(&run);
    packer.Add(run);
  }
  query::FileStore store(std::move(packed), {});
  const query::DetectOptions options{.threads = threads,
                                     .part_points = part_points};
  return runs_.empty() ? v1::Detection()
                       : query::Detect(store, "", options).value();
}

std::vector<std::string> ChangeLines(const v1::Detection& detection) {
  std::vector<std::string> lines;
  for (const v1::Finding& change : detection.changes()) {
    lines.push_back(absl::StrCat(
        change.benchmark().empty() ? change.environment() : change.benchmark(),
        " ", EnumWord(v1::Kind_Name(change.kind())), " ",
        EnumWord(v1::Effect_Name(change.effect())), " ", change.commit(),
        change.provisional() ? "?" : ""));
  }
  return lines;
}

std::vector<std::string> IncidentLines(const v1::Detection& detection) {
  std::vector<std::string> lines;
  for (const v1::Incident& incident : detection.incidents()) {
    lines.insert(lines.begin(),
                 absl::StrCat(incident.commit(), " ",
                              EnumWord(v1::State_Name(incident.state())), " ",
                              incident.finding_count()));
  }
  return lines;
}

}  // namespace benchwatch::analysis
