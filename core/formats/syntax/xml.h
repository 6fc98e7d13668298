// XML documents amid other text, with elements that know their lines.
#ifndef CORE_FORMATS_SYNTAX_XML_H_
#define CORE_FORMATS_SYNTAX_XML_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/formats/format.h"
#include "pugixml.hpp"

namespace benchwatch::formats {

class XmlDocument {
 public:
  // `text` starts on `first_line` of its file. If it is not valid, `out` fails.
  XmlDocument(absl::string_view text, int64_t first_line, Collector& out);

  pugi::xml_node root() const { return document_.document_element(); }
  int64_t LineOf(pugi::xml_node node) const {
    return LineAt(node.offset_debug());
  }

 private:
  int64_t LineAt(ptrdiff_t offset) const;

  pugi::xml_document document_;
  int64_t first_line_;
  std::vector<uint32_t> line_ends_;
};

// Looks for the root element of one of `formats` at the start of a line.
std::unique_ptr<Reader> MakeXmlFinder(std::vector<const XmlFormat*> formats,
                                      Collector& out);

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_SYNTAX_XML_H_
