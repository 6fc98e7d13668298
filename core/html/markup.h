// HTML and SVG that are escaped by construction: any string becomes text, and
// only the program's own literals can name an element or an attribute.
#ifndef CORE_HTML_MARKUP_H_
#define CORE_HTML_MARKUP_H_

#include <initializer_list>
#include <string>

#include "absl/strings/string_view.h"
#include "core/report/text.h"

namespace benchwatch::html {

// NOLINTBEGIN(google-explicit-constructor): markup is written as nested lists.

// A string that is known when the program is compiled.
struct StringLiteral {
  consteval StringLiteral(const char* literal) : text(literal) {}
  const char* text;
};

struct Attribute {
  StringLiteral name;
  // The attribute is left out if this is empty.
  std::string value;
};

using Attributes = std::initializer_list<Attribute>;

class Html {
 public:
  Html() = default;
  Html(absl::string_view text);
  Html(const std::string& text) : Html(absl::string_view(text)) {}
  Html(const char* text) : Html(absl::string_view(text)) {}
  Html(const report::Text& text);
  // The parts, one after the other.
  Html(std::initializer_list<Html> parts);
  // NOLINTEND(google-explicit-constructor)

  static Html Verbatim(StringLiteral markup);

  Html& operator+=(const Html& more);

  bool empty() const { return markup_.empty(); }
  const std::string& markup() const { return markup_; }

 private:
  friend Html Tag(StringLiteral name, Attributes attributes,
                  const Html& content);
  friend Html EmptyTag(StringLiteral name, Attributes attributes);

  std::string markup_;
};

Html Tag(StringLiteral name, Attributes attributes, const Html& content);

// An element that can have no content, such as "input", or an SVG shape.
Html EmptyTag(StringLiteral name, Attributes attributes);

// An element of the given classes, or nothing if `content` is empty.
Html Box(StringLiteral name, const std::string& classes, const Html& content);

// Just `content` if `address` is empty.
Html Link(const std::string& address, const Html& content);

// The class that gives text and shapes the tone's colour.
std::string ToneClass(report::Tone tone);

}  // namespace benchwatch::html

#endif  // CORE_HTML_MARKUP_H_
