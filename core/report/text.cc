#include "core/report/text.h"

#include "absl/strings/str_cat.h"
#include "core/report/characters.h"

namespace benchwatch::report {
namespace {

absl::string_view AnsiCode(Tone tone) {
  switch (tone) {
    case Tone::kPlain:
      return "0";
    case Tone::kStrong:
      return "1";
    case Tone::kFaint:
      return "2";
    case Tone::kBad:
      return "1;31";
    case Tone::kGood:
      return "32";
    case Tone::kCaution:
      return "33";
    case Tone::kAccent:
      return "36";
  }
  return "0";
}

}  // namespace

Text& Text::Add(absl::string_view text, Tone tone) {
  AddPrintable(Printable(text), tone);
  return *this;
}

Text& Text::Append(const Text& other) {
  for (const Span& span : other.spans_) AddPrintable(span.text, span.tone);
  return *this;
}

void Text::AddPrintable(absl::string_view text, Tone tone) {
  if (text.empty()) return;
  if (spans_.empty() || spans_.back().tone != tone)
    spans_.push_back({"", tone});
  absl::StrAppend(&spans_.back().text, text);
  columns_ += CountColumns(text);
}

Text Text::Slice(int begin, int end) const {
  Text slice;
  int at = 0;
  bool inside = false;
  for (const Span& span : spans_) {
    for (const auto& [bytes, columns] : SplitCharacters(span.text)) {
      // A combining mark goes where the character before it went.
      if (columns > 0) inside = at >= begin && at + columns <= end;
      if (inside) slice.AddPrintable(bytes, span.tone);
      at += columns;
    }
  }
  return slice;
}

Text Text::Shortened(int columns) const {
  if (columns_ <= columns) return *this;
  const int head = (columns - 1) / 3;
  const int tail = columns - 1 - head;
  return Slice(0, head)
      .Add("…", Tone::kFaint)
      .Append(Slice(columns_ - tail, columns_));
}

std::vector<Text> Text::Wrapped(int columns) const {
  if (columns_ <= columns) return {*this};
  std::vector<Text> lines(1);
  Text gap;
  Text word;
  const auto place_word = [&] {
    if (word.empty()) return;
    if (!lines.back().empty() &&
        lines.back().columns_ + gap.columns_ + word.columns_ > columns) {
      lines.emplace_back();
    } else {
      lines.back().Append(gap);
    }
    lines.back().Append(word);
    gap = word = Text();
  };
  for (const Span& span : spans_) {
    for (const Character& character : SplitCharacters(span.text)) {
      const bool space = character.bytes == " ";
      if (space) place_word();
      (space ? gap : word).AddPrintable(character.bytes, span.tone);
    }
  }
  place_word();
  return lines;
}

std::string Text::Render(bool color) const {
  std::string rendered;
  for (const Span& span : spans_) {
    if (color && span.tone != Tone::kPlain) {
      absl::StrAppend(&rendered, "\x1b[", AnsiCode(span.tone), "m", span.text,
                      "\x1b[0m");
    } else {
      rendered += span.text;
    }
  }
  return rendered;
}

}  // namespace benchwatch::report
