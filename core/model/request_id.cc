#include "core/model/request_id.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/model/digest.h"
#include "core/model/series.h"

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

void DigestMeasurements(const SeriesKeys& keys, MeasurementAt measurement_at,
                        Digest& digest) {
  std::vector<int> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  // Merging suits names that come in long ascending stretches.
  std::ranges::stable_sort(order, {}, [&](int index) { return keys[index]; });
  for (const int index : order) {
    const v1::Measurement* measurement = &measurement_at(index);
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

std::string ContentDigest(const v1::Run& header, const SeriesKeys& keys,
                          MeasurementAt measurement_at) {
  Digest digest;
  digest.AddText(header.environment())
      .AddText(header.commit())
      .AddInteger(header.dirty())
      .AddText(header.branch())
      .AddInteger(header.pull_request().number())
      .AddText(header.pull_request().target_branch())
      .AddText(header.pull_request().base_commit())
      .AddText(header.pull_request().head_commit())
      .AddText(header.paired_base())
      .AddText(header.job())
      .AddText(header.build())
      .AddInteger(header.attempt())
      .AddInteger(header.shard())
      .AddInteger(header.shard_count())
      .AddInteger(static_cast<int64_t>(header.labels().size()));
  for (const auto& [key, value] : SortedEntries(header.labels())) {
    digest.AddText(key).AddText(value);
  }
  DigestMeasurements(keys, measurement_at, digest);
  return digest.Finish();
}

std::string ContentDigest(const v1::Run& run) {
  return ContentDigest(run, SeriesKeys(run), [&](int index) -> const auto& {
    return run.measurements(index);
  });
}

std::string RequestIdMaker::Next(const std::string& content_digest) {
  const int repeat = seen_[content_digest]++;
  return repeat == 0 ? content_digest
                     : absl::StrCat(content_digest, "-", repeat);
}

void AssignRequestIds(google::protobuf::RepeatedPtrField<v1::Run>* runs) {
  RequestIdMaker ids;
  for (v1::Run& run : *runs) {
    if (run.request_id().empty())
      run.set_request_id(ids.Next(ContentDigest(run)));
  }
}

}  // namespace benchwatch::model
