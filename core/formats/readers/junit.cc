// JUnit XML, as Surefire, pytest, GoogleTest, CTest and others write it.
#include <cmath>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/numbers.h"
#include "core/formats/syntax/xml.h"

namespace benchwatch::formats {
namespace {

bool IsJunitSuite(pugi::xml_node node) {
  return absl::StartsWith(node.name(), "testsuite");
}

pugi::xml_node JunitFailure(pugi::xml_node node) {
  return node.child("failure") ? node.child("failure") : node.child("error");
}

std::string JunitMessage(pugi::xml_node node) {
  const pugi::xml_node failure = JunitFailure(node);
  const std::string message = failure.attribute("message").value();
  return message.empty() ? failure.text().get() : message;
}

v1::Status JunitStatus(pugi::xml_node test) {
  const std::string status = test.attribute("status").value();
  if (JunitMessage(test) == "Timeout") return v1::STATUS_TIMED_OUT;
  if (JunitFailure(test) || absl::StartsWith(status, "fail")) {
    return v1::STATUS_FAILED;
  }
  const bool skipped = test.child("skipped") || status == "disabled" ||
                       status == "notrun" || status == "skipped";
  return skipped ? v1::STATUS_SKIPPED : v1::STATUS_OK;
}

absl::string_view JunitTime(pugi::xml_node node) {
  return absl::StripAsciiWhitespace(node.attribute("time").value());
}

class JunitReader {
 public:
  JunitReader(const XmlDocument& document, Collector& out)
      : document_(document), out_(out) {
    ObserveTimes(document.root());
    guessed_ = !style_.known();
    // Writers that group thousands also write decimals.
    style_.PreferDecimalComma();
  }

  void ReadSuite(pugi::xml_node suite) {
    const std::string suite_name = suite.attribute("name").value();
    if (JunitFailure(suite) && !suite_name.empty()) {
      out_.AddOutcome({.benchmark = suite_name, .metric = "time", .unit = "s"},
                      v1::STATUS_FAILED, JunitMessage(suite));
    }
    for (const pugi::xml_node child : suite.children()) {
      if (IsJunitSuite(child)) {
        ReadSuite(child);
      } else if (absl::string_view(child.name()) == "testcase") {
        ReadTest(child, suite_name);
      }
    }
  }

 private:
  void ObserveTimes(pugi::xml_node node) {
    // No writer groups thousands by points, so "1.234" settles it too.
    const absl::string_view time = JunitTime(node);
    style_.Observe(time);
    if (absl::StrContains(time, '.') && !absl::StrContains(time, ',')) {
      style_.NoteDecimalPoint();
    }
    if (!IsJunitSuite(node)) return;
    for (const pugi::xml_node child : node.children()) ObserveTimes(child);
  }

  void ReadTest(pugi::xml_node test, const std::string& suite_name) {
    const int64_t line = document_.LineOf(test);
    Name name{.suite = test.attribute("classname").value(),
              .benchmark = test.attribute("name").value(),
              .metric = "time",
              .unit = "s"};
    if (name.benchmark.empty()) {
      return out_.Warn(line, "skipped a test that has no name");
    }
    if (name.suite.empty()) name.suite = suite_name;
    if (name.suite == name.benchmark) name.suite.clear();
    name = names_.Take(name);
    const Quantity time = ReadTime(JunitTime(test), line);
    if (!time.unit.empty()) name.unit = time.unit;
    out_.AddTest(name, JunitStatus(test), {time.value, line},
                 JunitMessage(test));
  }

  Quantity ReadTime(absl::string_view text, int64_t line) {
    if (text.empty() || MeansNoNumber(text)) return {NAN};
    const absl::StatusOr<Quantity> time = style_.Parse(text);
    if (!time.ok()) {
      out_.Fail(line, time.status().message());
      return {NAN};
    }
    if (guessed_ && absl::StrContains(text, ',')) {
      out_.Warn(line, "took a comma to mark decimals, not thousands", text);
    }
    return *time;
  }

  const XmlDocument& document_;
  Collector& out_;
  NumberStyle style_;
  bool guessed_ = false;
  DistinctNames names_;
};

void ReadJunit(const XmlDocument& document, Collector& out) {
  JunitReader(document, out).ReadSuite(document.root());
}

}  // namespace

const XmlFormat kJunit = {"junit-xml", {"testsuites", "testsuite"}, ReadJunit};

}  // namespace benchwatch::formats
