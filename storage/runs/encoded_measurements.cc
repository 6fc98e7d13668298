#include "storage/runs/encoded_measurements.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "benchwatch/v1/series.pb.h"
#include "core/model/series.h"
#include "core/model/wire_format.h"

namespace benchwatch::storage {

MeasurementEncoder::MeasurementEncoder(const query::Catalog& catalog,
                                       const query::IdSet& series,
                                       size_t run_count)
    : order_(catalog, series), runs_(run_count) {
  names_.reserve(order_.ids().size());
  v1::Series parsed;
  v1::Measurement name;
  for (const int64_t id : order_.ids()) {
    model::ParseSeriesKey(catalog[id]->key, &parsed);
    model::CopySeriesIdentity(parsed, &name);
    names_.push_back(name.SerializeAsString());
  }
}

bool MeasurementEncoder::Add(int run, int64_t series_id,
                             const v1::Measurement& numbers) {
  const std::optional<int> rank = order_.RankOf(series_id);
  if (!rank) return false;
  PendingRun& pending = runs_[run];
  const size_t begin = pending.numbers.size();
  numbers.AppendToString(&pending.numbers);
  pending.entries.push_back({*rank, begin, pending.numbers.size() - begin});
  return true;
}

std::vector<EncodedMeasurements> MeasurementEncoder::Finish() && {
  std::vector<EncodedMeasurements> encoded;
  encoded.reserve(runs_.size());
  for (PendingRun& run : runs_) encoded.push_back(Encode(std::move(run)));
  return encoded;
}

EncodedMeasurements MeasurementEncoder::Encode(PendingRun run) const {
  constexpr size_t kFullPieceBytes = 1 << 20;
  std::ranges::sort(run.entries, {}, &Entry::rank);
  EncodedMeasurements pieces(1);
  for (const auto& [rank, begin, size] : run.entries) {
    if (pieces.back().size() >= kFullPieceBytes) pieces.emplace_back();
    // Two serialised messages in a row are read as one, with the fields of
    // both.
    model::AppendFieldHead(v1::Run::kMeasurementsFieldNumber,
                           names_[rank].size() + size, pieces.back());
    pieces.back().append(names_[rank]).append(run.numbers, begin, size);
  }
  return pieces;
}

}  // namespace benchwatch::storage
