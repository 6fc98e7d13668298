#include "storage/runs/new_run.h"

#include <cstdlib>

#include "core/model/request_id.h"
#include "core/model/series.h"

namespace benchwatch::storage {

NewRun::NewRun(v1::Run& run) {
  for (const v1::Measurement& measurement : run.measurements())
    Add(measurement);
  // On the run's own arena, or a swap would copy.
  google::protobuf::RepeatedPtrField<v1::Measurement> aside(run.GetArena());
  aside.Swap(run.mutable_measurements());
  header_ = run;
  aside.Swap(run.mutable_measurements());
}

void NewRun::Add(const v1::Measurement& measurement) {
  points_.Add(keys_.size(), measurement);
  keys_.Add(measurement);
  AppendSamples(0, measurement, &samples_);
  offsets_.push_back({points_.block().trials.size(),
                      points_.block().details.size(), samples_.size()});
}

EncodedPoint NewRun::point(int index) const {
  const Block& all = points_.block();
  const Offsets& begin = offsets_[index];
  const Offsets& end = offsets_[index + 1];
  return {
      .flags = all.flags[index],
      .value = all.values[index],
      .status = all.statuses[index].value_or(0),
      .trials = {all.trials.data() + begin.trials, end.trials - begin.trials},
      .details = {all.details.data() + begin.details,
                  end.details - begin.details}};
}

absl::string_view NewRun::samples(int index) const {
  const size_t begin = offsets_[index].samples;
  return {samples_.data() + begin, offsets_[index + 1].samples - begin};
}

void NewRun::Restore(int index, BlockWriter& scratch,
                     v1::Measurement& measurement) const {
  scratch.Clear();
  scratch.Add(0, point(index));
  BlockReader reader(scratch.block());
  absl::string_view records = samples(index);
  // Add has just written these bytes. Going on without them would lose results.
  if (!reader.Next() || !reader.Restore(&measurement) ||
      !TakeSamples(0, &records, &measurement)) {
    std::abort();
  }
}

std::string NewRun::ContentDigest() const {
  BlockWriter scratch;
  v1::Measurement measurement;
  return model::ContentDigest(header_, keys_, [&](int index) -> const auto& {
    Restore(index, scratch, measurement);
    return measurement;
  });
}

v1::Run NewRun::Decode() const {
  v1::Run run = header_;
  BlockWriter scratch;
  v1::Series series;
  for (int i = 0; i < keys_.size(); ++i) {
    v1::Measurement& measurement = *run.add_measurements();
    Restore(i, scratch, measurement);
    model::ParseSeriesKey(keys_[i], &series);
    model::CopySeriesIdentity(series, &measurement);
  }
  return run;
}

std::vector<NewRun> EncodeRuns(model::Runs& runs) {
  std::vector<NewRun> encoded;
  encoded.reserve(runs.size());
  for (v1::Run& run : runs) encoded.emplace_back(run);
  return encoded;
}

}  // namespace benchwatch::storage
