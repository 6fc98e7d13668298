// The SeriesKey of each of a run's measurements, without a string for each.
#ifndef CORE_MODEL_SERIES_KEYS_H_
#define CORE_MODEL_SERIES_KEYS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "benchwatch/v1/run.pb.h"

namespace benchwatch::model {

class SeriesKeys {
 public:
  explicit SeriesKeys(const v1::Run& run);

  // Valid for as long as this is.
  absl::string_view operator[](size_t index) const {
    return {text_.data() + bounds_[index], bounds_[index + 1] - bounds_[index]};
  }

 private:
  std::string text_;
  std::vector<size_t> bounds_;
};

}  // namespace benchwatch::model

#endif  // CORE_MODEL_SERIES_KEYS_H_
