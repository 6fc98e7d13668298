// Catch2's --reporter xml, versions 2 and 3.
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/numbers.h"
#include "core/formats/syntax/xml.h"

namespace benchwatch::formats {
namespace {

class Catch2XmlReader {
 public:
  Catch2XmlReader(const XmlDocument& document, Collector& out)
      : document_(document), out_(out) {}

  // `path` is the test case and the sections around `parent`.
  void ReadChildren(pugi::xml_node parent, const std::string& path) {
    for (const pugi::xml_node node : parent.children()) {
      const absl::string_view tag = node.name();
      const std::string title(
          absl::StripAsciiWhitespace(node.attribute("name").value()));
      if (tag == "Group") {
        ReadChildren(node, path);
      } else if (tag == "TestCase") {
        ReadTestCase(node, title);
      } else if (tag == "Section") {
        ReadChildren(node, absl::StrCat(path, "/", title));
      } else if (tag == "BenchmarkResults") {
        ReadBenchmark(node, names_.Take(TimeOf(path, title)));
      }
    }
  }

 private:
  static Name TimeOf(const std::string& path, const std::string& title) {
    return {.suite = path, .benchmark = title, .metric = "time", .unit = "ns"};
  }

  // A test case that fails never reaches its later benchmarks.
  void ReadTestCase(pugi::xml_node test, const std::string& title) {
    benchmark_failed_ = false;
    ReadChildren(test, title);
    if (!benchmark_failed_ &&
        !test.child("OverallResult").attribute("success").as_bool(true)) {
      out_.AddOutcome(TimeOf("", title), v1::STATUS_FAILED);
    }
  }

  void ReadBenchmark(pugi::xml_node node, const Name& name) {
    const pugi::xml_node mean = node.child("mean");
    if (mean && !node.child("failed")) {
      return out_.AddSummary(name, {ToDouble(mean.attribute("value").value()),
                                    document_.LineOf(node)});
    }
    benchmark_failed_ = true;
    out_.AddOutcome(name, v1::STATUS_FAILED,
                    node.child("failed").attribute("message").value());
  }

  const XmlDocument& document_;
  Collector& out_;
  DistinctNames names_;
  bool benchmark_failed_ = false;
};

void ReadCatch2Xml(const XmlDocument& document, Collector& out) {
  Catch2XmlReader(document, out).ReadChildren(document.root(), "");
}

}  // namespace

const XmlFormat kCatch2Xml = {
    "catch2-xml", {"Catch2TestRun", "Catch"}, ReadCatch2Xml};

}  // namespace benchwatch::formats
