// Catch2's --reporter xml, versions 2 and 3.
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/formats/numbers.h"
#include "core/formats/registry.h"
#include "core/formats/xml.h"

namespace benchwatch::formats {
namespace {

// `path` is the test case and the sections around `parent`.
void ReadCatch2Element(const XmlDocument& document, pugi::xml_node parent,
                       const std::string& path, Collector& out) {
  for (const pugi::xml_node node : parent.children()) {
    const absl::string_view tag = node.name();
    const std::string title(
        absl::StripAsciiWhitespace(node.attribute("name").value()));
    if (tag == "Group") {
      ReadCatch2Element(document, node, path, out);
    } else if (tag == "TestCase" || tag == "Section") {
      ReadCatch2Element(document, node,
                        absl::StrCat(path, path.empty() ? "" : "/", title),
                        out);
    } else if (tag == "BenchmarkResults") {
      const Name name{
          .suite = path, .benchmark = title, .metric = "time", .unit = "ns"};
      if (const pugi::xml_node failed = node.child("failed")) {
        out.AddOutcome(name, v1::STATUS_FAILED,
                       failed.attribute("message").value());
      } else {
        out.AddSummary(name,
                       {ToDouble(node.child("mean").attribute("value").value()),
                        document.LineOf(node)});
      }
    }
  }
}

void ReadCatch2Xml(const XmlDocument& document, Collector& out) {
  ReadCatch2Element(document, document.root(), "", out);
}

}  // namespace

const XmlFormat kCatch2Xml = {
    "catch2-xml", {"Catch2TestRun", "Catch"}, ReadCatch2Xml};

}  // namespace benchwatch::formats
