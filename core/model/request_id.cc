#include "core/model/request_id.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "core/model/digest.h"
#include "core/model/series.h"
#include "core/model/series_keys.h"

namespace benchwatch::model {
namespace {

void DigestTrial(const v1::Trial& trial, Digest& digest) {
  digest.AddInteger(trial.status())
      .AddInteger(trial.has_value())
      .AddReal(trial.value())
      .AddInteger(static_cast<int64_t>(trial.seed()))
      .AddInteger(trial.exit_code())
      .AddInteger(trial.signal())
      .AddText(trial.output())
      .AddInteger(trial.limit().seconds())
      .AddInteger(trial.limit().nanos())
      .AddInteger(trial.samples_size());
  for (const double sample : trial.samples()) digest.AddReal(sample);
}

void DigestMeasurements(const v1::Run& run, Digest& digest) {
  const SeriesKeys keys(run);
  std::vector<int> order(run.measurements_size());
  std::iota(order.begin(), order.end(), 0);
  // Merging suits names that come in long ascending stretches.
  std::ranges::stable_sort(order, {}, [&](int index) { return keys[index]; });
  for (const int index : order) {
    const v1::Measurement* measurement = &run.measurements(index);
    digest.AddText(keys[index])
        .AddInteger(measurement->status())
        .AddInteger(measurement->has_value())
        .AddReal(measurement->value())
        .AddInteger(measurement->trials_size());
    for (const v1::Trial& trial : measurement->trials()) {
      DigestTrial(trial, digest);
    }
    digest.AddInteger(measurement->base_trials_size());
    for (const v1::Trial& trial : measurement->base_trials()) {
      DigestTrial(trial, digest);
    }
  }
}

}  // namespace

std::string ContentDigest(const v1::Run& run) {
  Digest digest;
  digest.AddText(run.environment())
      .AddText(run.commit())
      .AddInteger(run.dirty())
      .AddText(run.branch())
      .AddInteger(run.pull_request().number())
      .AddText(run.pull_request().target_branch())
      .AddText(run.pull_request().base_commit())
      .AddText(run.pull_request().head_commit())
      .AddText(run.paired_base())
      .AddText(run.job())
      .AddText(run.build())
      .AddInteger(run.attempt())
      .AddInteger(run.shard())
      .AddInteger(run.shard_count())
      .AddInteger(static_cast<int64_t>(run.labels().size()));
  for (const auto& [key, value] : SortedEntries(run.labels())) {
    digest.AddText(key).AddText(value);
  }
  DigestMeasurements(run, digest);
  return digest.Finish();
}

void AssignRequestIds(google::protobuf::RepeatedPtrField<v1::Run>* runs) {
  absl::flat_hash_map<std::string, int> seen;
  for (v1::Run& run : *runs) {
    if (!run.request_id().empty()) continue;
    const std::string digest = ContentDigest(run);
    const int repeat = seen[digest]++;
    run.set_request_id(repeat == 0 ? digest
                                   : absl::StrCat(digest, "-", repeat));
  }
}

}  // namespace benchwatch::model
