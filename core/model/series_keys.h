// Working with many SeriesKeys, without a string or a message for each.
#ifndef CORE_MODEL_SERIES_KEYS_H_
#define CORE_MODEL_SERIES_KEYS_H_

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "benchwatch/v1/run.pb.h"

namespace benchwatch::model {

// Views into a SeriesKey.
struct SeriesKeyFields {
  absl::string_view suite;
  absl::string_view benchmark;
  absl::string_view metric;
  absl::string_view unit;
  // Names and values in turn, between NULs, so they sort as their pairs do.
  absl::string_view parameters;
};

// Removes the first field from what is left of a key.
inline absl::string_view TakeKeyField(absl::string_view& rest) {
  const absl::string_view field = rest.substr(0, rest.find('\0'));
  rest.remove_prefix(std::min(rest.size(), field.size() + 1));
  return field;
}

inline SeriesKeyFields SplitSeriesKey(absl::string_view key) {
  return {.suite = TakeKeyField(key),
          .benchmark = TakeKeyField(key),
          .metric = TakeKeyField(key),
          .unit = TakeKeyField(key),
          .parameters = key};
}

// Those of a run's measurements.
class SeriesKeys {
 public:
  SeriesKeys() = default;
  explicit SeriesKeys(const v1::Run& run);

  void Add(const v1::Measurement& measurement);
  int size() const { return static_cast<int>(bounds_.size()) - 1; }

  // Valid until the next Add.
  absl::string_view operator[](size_t index) const {
    return {text_.data() + bounds_[index], bounds_[index + 1] - bounds_[index]};
  }

 private:
  std::string text_;
  std::vector<size_t> bounds_ = {0};
};

}  // namespace benchwatch::model

#endif  // CORE_MODEL_SERIES_KEYS_H_
