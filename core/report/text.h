// One line of styled text. All that is printed passes through it, so that no
// control character from a file or a server reaches a terminal.
#ifndef CORE_REPORT_TEXT_H_
#define CORE_REPORT_TEXT_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace benchwatch::report {

enum class Tone { kPlain, kStrong, kFaint, kBad, kGood, kCaution, kAccent };

class Text {
 public:
  struct Span {
    std::string text;
    Tone tone;
  };

  Text() = default;
  // NOLINTBEGIN(google-explicit-constructor): any string is a plain Text.
  Text(absl::string_view text, Tone tone = Tone::kPlain) { Add(text, tone); }
  Text(const std::string& text, Tone tone = Tone::kPlain) { Add(text, tone); }
  Text(const char* text, Tone tone = Tone::kPlain) { Add(text, tone); }
  // NOLINTEND(google-explicit-constructor)

  Text& Add(absl::string_view text, Tone tone = Tone::kPlain);
  Text& Append(const Text& other);

  bool empty() const { return spans_.empty(); }
  int columns() const { return columns_; }
  const std::vector<Span>& spans() const { return spans_; }

  // At most `columns` wide, with an ellipsis in the middle: the two ends of a
  // benchmark's name say the most.
  Text Shortened(int columns) const;

  // Lines at most `columns` wide, broken at spaces. A longer word stays whole,
  // so that a path or a hash can be copied.
  std::vector<Text> Wrapped(int columns) const;

  // With ANSI colours, or with none.
  std::string Render(bool color) const;

 private:
  void AddPrintable(absl::string_view text, Tone tone);
  // The characters that lie wholly within the columns [begin, end).
  Text Slice(int begin, int end) const;

  std::vector<Span> spans_;
  int columns_ = 0;
};

}  // namespace benchwatch::report

#endif  // CORE_REPORT_TEXT_H_
