#include "core/formats/syntax/xml.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/formats/input_limits.h"
#include "core/formats/syntax/match.h"

namespace benchwatch::formats {
namespace {

// Whether `root` has elements more than kMaxNesting levels deep.
bool IsNestedTooDeeply(pugi::xml_node root) {
  struct Walker : pugi::xml_tree_walker {
    bool for_each(pugi::xml_node& node) override {
      return depth() + 2 <= kMaxNesting || node.type() != pugi::node_element;
    }
  } walker;
  return !root.traverse(walker);
}

// Holds the text from a known root's start tag to its end tag, and has pugixml
// parse that.
class XmlFinder : public Reader {
 public:
  XmlFinder(std::vector<const XmlFormat*> formats, Collector& out)
      : Reader(out), formats_(std::move(formats)) {}

  void Read(const Line& line) override {
    line_ = line.number;
    if (format_ == nullptr && !Open(line.text)) return;
    absl::StrAppend(&held_, line.text, line.ends ? "\n" : "");
    if (held_.size() > kMaxDocumentBytes) {
      out().Refuse(line_, "bytes in an XML document", kMaxDocumentBytes);
    } else if (line.ends) {
      ReadWholeDocuments();
    }
  }

  // The parser knows whether the end is missing, or a tag before it.
  void Finish() override {
    ReadWholeDocuments();
    if (format_ != nullptr) Deliver(held_);
  }

 private:
  void ReadWholeDocuments() {
    absl::string_view rest = held_;
    while (format_ != nullptr && FindEnd(rest)) {
      Deliver(rest.substr(0, scanned_));
      rest.remove_prefix(scanned_);
      if (!Open(rest)) rest = {};
    }
    held_.erase(0, held_.size() - rest.size());
  }

  // Moves `scanned_` to the end of the root element. False if that is not yet
  // in `text`. Only tags with the root's name count, outside CDATA and
  // comments.
  bool FindEnd(absl::string_view text) {
    while (true) {
      const size_t at = awaited_ == ">" ? text.find_first_of(">\"'", scanned_)
                                        : text.find(awaited_, scanned_);
      if (at == text.npos) break;
      scanned_ = at + awaited_.size();
      if (awaited_ == "<") {
        StartTag(text.substr(scanned_));
      } else if (awaited_ != ">") {
        // A quote, CDATA or a comment has ended.
        awaited_ = awaited_.size() == 1 ? ">" : "<";
      } else if (text[at] != '>') {
        awaited_ = text[at] == '"' ? "\"" : "'";
      } else {
        awaited_ = "<";
        if (text[at - 1] == '/') --depth_;
        if (depth_ <= 0) return true;
      }
    }
    scanned_ = text.size();
    return false;
  }

  // `tag` is what follows a "<".
  void StartTag(absl::string_view tag) {
    const bool closes = absl::ConsumePrefix(&tag, "/");
    if (!closes) ++elements_;
    if (absl::StartsWith(tag, "![CDATA[")) {
      awaited_ = "]]>";
    } else if (absl::StartsWith(tag, "!--")) {
      awaited_ = "-->";
    } else if (absl::ConsumePrefix(&tag, root_) &&
               tag.substr(0, 1).find_first_of(" \t\n/>") == 0) {
      depth_ += closes ? -1 : 1;
      awaited_ = ">";
    }
  }

  void Deliver(absl::string_view text) {
    const XmlFormat& format = *std::exchange(format_, nullptr);
    if (elements_ > kMaxDocumentValues) {
      return out().Refuse(line_, "elements in an XML document",
                          kMaxDocumentValues);
    }
    const XmlDocument document(text, first_line_, out());
    out().NoteFormat(format.name);
    if (IsNestedTooDeeply(document.root())) {
      out().Refuse(first_line_, "levels of nesting in XML", kMaxNesting);
    }
    if (out().status().ok()) format.read(document, out());
  }

  // True if `text` starts with a known root element, or with its prologue.
  bool Open(absl::string_view text) {
    static const LazyRE2 kRoot = {
        R"(^\s*(?:<\?[^>]*>\s*|<!--[^>]*>\s*)*<([\w:]+)(?:[\s/>]|$))"};
    const size_t start = text.find_first_not_of(' ');
    if (start == text.npos || (text[start] != '<' && text[start] != '\t') ||
        !Holds(text, kRoot, &root_)) {
      return false;
    }
    for (const XmlFormat* format : formats_) {
      if (root_ != format->roots[0] && root_ != format->roots[1]) continue;
      format_ = format;
      first_line_ = line_;
      scanned_ = 0;
      depth_ = 0;
      elements_ = 0;
      return true;
    }
    if (line_ <= 2) {
      out().Hint(line_,
                 absl::StrCat("XML with the root <", root_.substr(0, 100),
                              "> is in no known format"),
                 2);
    }
    return false;
  }

  const std::vector<const XmlFormat*> formats_;
  int64_t line_ = 0;
  // The rest is about the open document. If there is none, this is null.
  const XmlFormat* format_ = nullptr;
  std::string root_;
  int64_t first_line_ = 0;
  std::string held_;
  int64_t elements_ = 0;
  // How far FindEnd has got, what it looks for next, and how many elements with
  // the root's name are open there.
  size_t scanned_ = 0;
  absl::string_view awaited_ = "<";
  int depth_ = 0;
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
  const std::string cause =
      at_end ? absl::StrCat("the XML document that starts on line ", first_line,
                            " is cut off")
             : absl::StrCat("not valid XML: ", result.description());
  out.Fail(LineAt(result.offset), absl::StrCat(cause, "; ", kRewriteRemedy));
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
