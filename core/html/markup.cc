#include "core/html/markup.h"

#include "absl/strings/str_cat.h"
#include "core/model/text.h"
#include "core/report/characters.h"

namespace benchwatch::html {
namespace {

void AppendEscaped(absl::string_view text, std::string& markup) {
  for (const char c : text) {
    switch (c) {
      case '&':
        markup += "&amp;";
        break;
      case '<':
        markup += "&lt;";
        break;
      case '>':
        markup += "&gt;";
        break;
      case '"':
        markup += "&quot;";
        break;
      default:
        markup += c;
    }
  }
}

std::string StartTag(StringLiteral name, Attributes attributes) {
  std::string markup = absl::StrCat("<", name.text);
  for (const Attribute& attribute : attributes) {
    if (attribute.value.empty()) continue;
    absl::StrAppend(&markup, " ", attribute.name.text, "=\"");
    // A form must send a value back as it came. The others are read or heard.
    AppendEscaped(absl::string_view(attribute.name.text) == "value"
                      ? model::ToStorableText(attribute.value)
                      : report::Printable(attribute.value),
                  markup);
    markup += '"';
  }
  return markup;
}

}  // namespace

Html::Html(absl::string_view text) {
  AppendEscaped(report::Printable(text), markup_);
}

Html::Html(const report::Text& text) {
  for (const auto& [words, tone] : text.spans()) {
    Html span;
    AppendEscaped(words, span.markup_);
    *this += tone == report::Tone::kPlain ? span
                                          : Box("span", ToneClass(tone), span);
  }
}

Html::Html(std::initializer_list<Html> parts) {
  for (const Html& part : parts) *this += part;
}

Html Html::Verbatim(StringLiteral markup) {
  Html html;
  html.markup_ = markup.text;
  return html;
}

Html& Html::operator+=(const Html& more) {
  markup_ += more.markup_;
  return *this;
}

Html Tag(StringLiteral name, Attributes attributes, const Html& content) {
  Html html;
  html.markup_ = absl::StrCat(StartTag(name, attributes), ">", content.markup_,
                              "</", name.text, ">");
  return html;
}

Html EmptyTag(StringLiteral name, Attributes attributes) {
  Html html;
  html.markup_ = StartTag(name, attributes) + "/>";
  return html;
}

Html Box(StringLiteral name, const std::string& classes, const Html& content) {
  return content.empty() ? content : Tag(name, {{"class", classes}}, content);
}

Html Link(const std::string& address, const Html& content) {
  return address.empty() ? content : Tag("a", {{"href", address}}, content);
}

std::string ToneClass(report::Tone tone) {
  switch (tone) {
    case report::Tone::kPlain:
      return "plain";
    case report::Tone::kStrong:
      return "strong";
    case report::Tone::kFaint:
      return "faint";
    case report::Tone::kBad:
      return "bad";
    case report::Tone::kGood:
      return "good";
    case report::Tone::kCaution:
      return "caution";
    case report::Tone::kAccent:
      return "accent";
  }
  return "plain";
}

}  // namespace benchwatch::html
