#include "core/model/series_keys.h"

#include "core/model/series.h"

namespace benchwatch::model {

SeriesKeys::SeriesKeys(const v1::Run& run) {
  bounds_.reserve(run.measurements_size() + 1);
  for (const v1::Measurement& measurement : run.measurements())
    Add(measurement);
}

void SeriesKeys::Add(const v1::Measurement& measurement) {
  AppendSeriesKey(measurement, &text_);
  bounds_.push_back(text_.size());
}

}  // namespace benchwatch::model
