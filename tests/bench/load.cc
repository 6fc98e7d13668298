// Posts made-up runs through the client library, and prints the seconds that
// took. scale.py drives it.
//
//   bench_load SERVER PROJECT ENVIRONMENT SERIES FIRST_COMMIT RUNS CLIENTS
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <latch>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "api/client/client.h"
#include "core/model/status_macros.h"

namespace benchwatch {
namespace {

constexpr int kSamples = 10;

struct Load {
  std::string server;
  std::string project;
  std::string environment;
  int series = 0;
  int first_commit = 0;
  int runs = 0;
  int clients = 0;
};

// Names and levels are the same as in workload.py.
void NameSeries(const Load& load, v1::Run& run) {
  run.set_environment(load.environment);
  for (int series = 0; series < load.series; ++series) {
    v1::Measurement& measurement = *run.add_measurements();
    measurement.set_suite(absl::StrCat("suite", series / 500));
    measurement.set_benchmark(absl::StrCat("BM_ReadColumn_", series / 4));
    (*measurement.mutable_parameters())["size"] =
        absl::StrCat(64 << series % 4);
    measurement.set_metric("real_time");
    measurement.set_unit("s");
    measurement.add_trials()->mutable_samples()->Resize(kSamples, 0);
  }
}

// Each series gets 10% slower at one of the first 5,000 commits.
double Level(int series, int commit) {
  return 1e-3 * (1 + series % 97) * (commit > series * 7919 % 5000 ? 1.1 : 1);
}

void Measure(int commit, v1::Run& run) {
  run.set_commit(absl::StrCat("c", commit));
  run.set_request_id(absl::StrCat(run.environment(), " ", commit));
  run.clear_ancestry();
  v1::Commit& own = *run.add_ancestry();
  own.set_revision(run.commit());
  if (commit > 0) own.add_parents(absl::StrCat("c", commit - 1));
  std::mt19937_64 random(commit);
  std::normal_distribution<double> between_runs(1, 0.01);
  for (int series = 0;
       v1::Measurement & measurement : *run.mutable_measurements()) {
    const double value = Level(series++, commit) * between_runs(random);
    // One draw serves all samples: the generator shares the server's cores.
    uint64_t bits = random();
    for (double& sample : *measurement.mutable_trials(0)->mutable_samples()) {
      sample = value * (0.995 + 0.01 / 63 * static_cast<double>(bits & 63));
      bits >>= 6;
    }
  }
}

absl::Status PostRuns(const Load& load, model::Runs& runs, std::latch& ready,
                      std::atomic<int>& posted) {
  NameSeries(load, *runs.Add());
  ready.arrive_and_wait();
  ASSIGN_OR_RETURN(
      client::Client server,
      client::Client::Create({.server = load.server, .project = load.project}));
  for (int index = posted++; index < load.runs; index = posted++) {
    Measure(load.first_commit + index, runs[0]);
    RETURN_IF_ERROR(server.Upload(runs, [](double) {}).status());
  }
  return absl::OkStatus();
}

int Drive(const Load& load) {
  std::latch ready(load.clients + 1);
  std::atomic<int> posted = 0;
  std::vector<absl::Status> outcomes(load.clients);
  // Making and freeing these is no part of an upload.
  std::vector<model::Runs> runs(load.clients);
  std::vector<std::jthread> clients;
  clients.reserve(load.clients);
  for (int i = 0; i < load.clients; ++i) {
    clients.emplace_back(
        [&, i] { outcomes[i] = PostRuns(load, runs[i], ready, posted); });
  }
  ready.arrive_and_wait();
  const absl::Time start = absl::Now();
  clients.clear();
  std::cout << absl::ToDoubleSeconds(absl::Now() - start) << "\n";
  for (const absl::Status& outcome : outcomes) {
    if (outcome.ok()) continue;
    std::cerr << outcome << "\n";
    return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}

}  // namespace
}  // namespace benchwatch

int main(int count, char** words) {
  benchwatch::Load load;
  if (count != 8 || !absl::SimpleAtoi(words[4], &load.series) ||
      !absl::SimpleAtoi(words[5], &load.first_commit) ||
      !absl::SimpleAtoi(words[6], &load.runs) ||
      !absl::SimpleAtoi(words[7], &load.clients) || load.clients < 1) {
    std::cerr << "usage: bench_load SERVER PROJECT ENVIRONMENT SERIES "
                 "FIRST_COMMIT RUNS CLIENTS\n";
    return EXIT_FAILURE;
  }
  load.server = words[1];
  load.project = words[2];
  load.environment = words[3];
  return benchwatch::Drive(load);
}
