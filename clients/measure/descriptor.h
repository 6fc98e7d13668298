// A file descriptor that closes itself.
#ifndef CLIENTS_MEASURE_DESCRIPTOR_H_
#define CLIENTS_MEASURE_DESCRIPTOR_H_

#include <unistd.h>

#include <utility>

namespace benchwatch::measure {

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept
      : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  // Negative if there is none.
  int get() const { return number_; }

 private:
  int number_ = -1;
};

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_DESCRIPTOR_H_
