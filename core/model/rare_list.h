// A list of numbers that is usually empty.
#ifndef CORE_MODEL_RARE_LIST_H_
#define CORE_MODEL_RARE_LIST_H_

#include <cstddef>
#include <memory>
#include <vector>

namespace benchwatch::model {

// While it is empty it takes 8 bytes, where a vector takes 24. A comparison
// holds millions of observations, and most have no list of trials or of
// samples.
class RareList {
 public:
  RareList() = default;
  RareList(const RareList& other) { *this = other; }
  RareList(RareList&&) = default;
  RareList& operator=(const RareList& other) {
    numbers_ = other.empty()
                   ? nullptr
                   : std::make_unique<std::vector<double>>(*other.numbers_);
    return *this;
  }
  RareList& operator=(RareList&&) = default;
  ~RareList() = default;

  bool empty() const { return size() == 0; }
  size_t size() const { return numbers_ ? numbers_->size() : 0; }
  const double* data() const { return numbers_ ? numbers_->data() : nullptr; }
  const double* begin() const { return data(); }
  const double* end() const { return data() + size(); }
  std::vector<double> ToVector() const { return {begin(), end()}; }

  std::vector<double>& Edit() {
    if (!numbers_) numbers_ = std::make_unique<std::vector<double>>();
    return *numbers_;
  }
  void clear() {
    if (numbers_) numbers_->clear();
  }

 private:
  std::unique_ptr<std::vector<double>> numbers_;
};

}  // namespace benchwatch::model

#endif  // CORE_MODEL_RARE_LIST_H_
