#include "core/formats/syntax/xml.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/formats/input_limits.h"
#include "core/formats/syntax/match.h"

namespace benchwatch::formats {
namespace {

// Follows tags just far enough to see where the root element ends.
class XmlFinder : public Reader {
 public:
  XmlFinder(std::vector<const XmlFormat*> formats, Collector& out)
      : Reader(out), formats_(std::move(formats)) {}

  void Read(const Line& line) override {
    line_ = line.number;
    for (absl::string_view text = line.text; !text.empty();) {
      if (open_.format == nullptr && !Open(text)) return;
      while (open_.format != nullptr && !text.empty()) {
        Take(text.front());
        text.remove_prefix(1);
      }
    }
    if (open_.format != nullptr && line.ends) Take('\n');
    if (open_.text.size() > kMaxDocumentBytes) {
      out().Refuse(line_, "bytes in an XML document", kMaxDocumentBytes);
    } else if (open_.elements > kMaxDocumentValues) {
      out().Refuse(line_, "elements in an XML document", kMaxDocumentValues);
    }
  }

  void Finish() override {
    if (open_.format == nullptr) return;
    // The parser knows whether the end is missing, or a tag before it.
    const XmlDocument document(open_.text, open_.first_line, out());
  }

 private:
  struct Document {
    const XmlFormat* format = nullptr;
    std::string text;
    int64_t first_line = 0;
    int64_t elements = 0;
    int depth = 0;
    size_t tag_start = std::string::npos;
    char quote = 0;
  };

  // Skips to the root element, if `text` starts with one or with its prologue.
  bool Open(absl::string_view& text) {
    static const LazyRE2 kRoot = {
        R"(^(\s*(?:<\?[^>]*>\s*|<!--[^>]*>\s*)*)<([\w:]+)(?:[\s/>]|$))"};
    const size_t start = text.find_first_not_of(' ');
    std::string prologue;
    std::string root;
    if (start == text.npos || (text[start] != '<' && text[start] != '\t') ||
        !Holds(text, kRoot, &prologue, &root)) {
      return false;
    }
    for (const XmlFormat* format : formats_) {
      if (root != format->roots[0] && root != format->roots[1]) continue;
      open_ = {.format = format, .first_line = line_};
      text.remove_prefix(prologue.size());
      return true;
    }
    if (line_ <= 2) {
      out().Hint(line_,
                 absl::StrCat("XML with the root <", root.substr(0, 100),
                              "> is in no known format"),
                 2);
    }
    return false;
  }

  void Take(char c) {
    open_.text += c;
    if (open_.tag_start == std::string::npos) {
      if (c == '<') open_.tag_start = open_.text.size() - 1;
      return;
    }
    const auto tag = absl::string_view(open_.text).substr(open_.tag_start);
    if (open_.quote != 0) {
      if (c == open_.quote) open_.quote = 0;
    } else if ((c == '"' || c == '\'') && tag[1] != '!') {
      open_.quote = c;
    } else if (c == '>' && IsWhole(tag)) {
      open_.tag_start = std::string::npos;
      EndTag(tag);
    }
  }

  static bool IsWhole(absl::string_view tag) {
    if (absl::StartsWith(tag, "<![CDATA[")) return absl::EndsWith(tag, "]]>");
    return !absl::StartsWith(tag, "<!--") || absl::EndsWith(tag, "-->");
  }

  void EndTag(absl::string_view tag) {
    if (tag[1] == '/') {
      --open_.depth;
    } else {
      ++open_.elements;
      open_.depth +=
          tag[1] != '!' && tag[1] != '?' && !absl::EndsWith(tag, "/>");
    }
    if (open_.depth > kMaxNesting) {
      out().Refuse(line_, "levels of nesting in XML", kMaxNesting);
      open_ = {};
    } else if (open_.depth == 0) {
      const Document whole = std::exchange(open_, {});
      const XmlDocument document(whole.text, whole.first_line, out());
      out().NoteFormat(whole.format->name);
      if (out().status().ok()) whole.format->read(document, out());
    }
  }

  const std::vector<const XmlFormat*> formats_;
  Document open_;
  int64_t line_ = 0;
};

}  // namespace

XmlDocument::XmlDocument(absl::string_view text, int64_t first_line,
                         Collector& out)
    : first_line_(first_line) {
  for (size_t at = text.find('\n'); at != text.npos;
       at = text.find('\n', at + 1)) {
    line_ends_.push_back(at);
  }
  const pugi::xml_parse_result result = document_.load_buffer(
      text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (result) return;
  const bool at_end = std::cmp_greater_equal(result.offset + 1, text.size());
  out.Fail(LineAt(result.offset),
           at_end ? absl::StrCat("the XML document that starts on line ",
                                 first_line, " is cut off")
                  : absl::StrCat("not valid XML: ", result.description()));
}

int64_t XmlDocument::LineAt(ptrdiff_t offset) const {
  return first_line_ +
         (std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin());
}

std::unique_ptr<Reader> MakeXmlFinder(std::vector<const XmlFormat*> formats,
                                      Collector& out) {
  return std::make_unique<XmlFinder>(std::move(formats), out);
}

}  // namespace benchwatch::formats
