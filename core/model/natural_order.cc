#include "core/model/natural_order.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include "absl/strings/ascii.h"

namespace benchwatch::model {
namespace {

bool ContinuesWord(char c) { return absl::ascii_isalnum(c) || c == '.'; }

// Reads a text as characters and numbers.
class OrderScanner {
 public:
  // `at` must be the start of a word, or lie between words.
  OrderScanner(absl::string_view text, size_t at) : text_(text), at_(at) {}

  bool done() const { return at_ == text_.size(); }

  // A number ranks as the character '0', and then by its size.
  std::pair<unsigned char, double> Next() {
    if (!absl::ascii_isdigit(Peek(0))) return {text_[at_++], 0};
    const bool starts_word = at_ == 0 || !ContinuesWord(text_[at_ - 1]);
    double number = 0;
    while (absl::ascii_isdigit(Peek(0)))
      number = number * 10 + (text_[at_++] - '0');
    if (starts_word && number == 0 && Peek(0) == '.') number = TakeFraction();
    return {'0', std::ldexp(number, 10 * TakeSizePrefix())};
  }

 private:
  char Peek(size_t ahead) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }

  double TakeFraction() {
    double fraction = 0;
    double weight = 1;
    for (++at_; absl::ascii_isdigit(Peek(0)); ++at_) {
      weight /= 10;
      fraction += weight * (text_[at_] - '0');
    }
    return fraction;
  }

  // 1 for "k", "KB" or "KiB", 2 for "M" and so on. 0 for any other word.
  int TakeSizePrefix() {
    constexpr absl::string_view kPrefixes = "KMGT";
    const size_t power = kPrefixes.find(Peek(0) == 'k' ? 'K' : Peek(0));
    if (power == kPrefixes.npos) return 0;
    size_t length = Peek(1) == 'i' ? 2 : 1;
    if (Peek(length) == 'B') ++length;
    if (absl::ascii_isalpha(Peek(length))) return 0;
    at_ += length;
    return static_cast<int>(power) + 1;
  }

  absl::string_view text_;
  size_t at_;
};

}  // namespace

int CompareNaturally(absl::string_view a, absl::string_view b) {
  size_t same = std::ranges::mismatch(a, b).in1 - a.begin();
  if (same == a.size() && same == b.size()) return 0;
  while (same > 0 && ContinuesWord(a[same - 1])) --same;
  OrderScanner left(a, same);
  OrderScanner right(b, same);
  while (!left.done() && !right.done()) {
    const auto mine = left.Next();
    const auto theirs = right.Next();
    if (mine != theirs) return mine < theirs ? -1 : 1;
  }
  if (left.done() != right.done()) return left.done() ? -1 : 1;
  return a.compare(b);
}

}  // namespace benchwatch::model
