// Picking series by a name that someone typed.
#ifndef CORE_MODEL_NAME_MATCHER_H_
#define CORE_MODEL_NAME_MATCHER_H_

#include <algorithm>
#include <string>

#include "core/model/series.h"
#include "core/model/word_search.h"

namespace benchwatch::model {

// What a typed name means among some series: those whose benchmark, or whose
// whole name as reports print it, is that; if there are none, those whose whole
// name has its words.
class NameMatcher {
 public:
  template <typename Range>
  NameMatcher(const std::string& name, const Range& all)
      : name_(name), words_(name) {
    exact_ = std::ranges::any_of(
        all, [this](const auto& named) { return this->IsExactly(named); });
  }

  template <typename Named>
  bool operator()(const Named& named) const {
    if (name_.empty()) return true;
    return exact_ ? IsExactly(named) : words_.Finds(BenchmarkName(named));
  }

 private:
  template <typename Named>
  bool IsExactly(const Named& named) const {
    return named.benchmark() == name_ || BenchmarkName(named) == name_;
  }

  std::string name_;
  WordSearch words_;
  bool exact_ = false;
};

}  // namespace benchwatch::model

#endif  // CORE_MODEL_NAME_MATCHER_H_
