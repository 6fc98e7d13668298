#include "core/model/series_keys.h"

#include "core/model/series.h"

namespace benchwatch::model {

SeriesKeys::SeriesKeys(const v1::Run& run) {
  bounds_.reserve(run.measurements_size() + 1);
  bounds_.push_back(0);
  for (const v1::Measurement& measurement : run.measurements()) {
    AppendSeriesKey(measurement, &text_);
    bounds_.push_back(text_.size());
  }
}

}  // namespace benchwatch::model
