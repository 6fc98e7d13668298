// Visual Studio's test results, as `dotnet test --logger trx` writes them.
#include <algorithm>
#include <cmath>
#include <string>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/numbers.h"
#include "core/formats/syntax/xml.h"
#include "core/model/normalize.h"
#include "core/model/text.h"

namespace benchwatch::formats {
namespace {

// An outcome that is missing is "Error" in the schema.
v1::Status TrxStatus(pugi::xml_node node) {
  const absl::string_view outcome = node.attribute("outcome").value();
  if (outcome == "Passed" || outcome == "Completed" || outcome == "Warning" ||
      outcome == "PassedButRunAborted") {
    return v1::STATUS_OK;
  }
  if (outcome == "NotExecuted" || outcome == "Inconclusive" ||
      outcome == "Pending") {
    return v1::STATUS_SKIPPED;
  }
  return outcome == "Timeout" ? v1::STATUS_TIMED_OUT : v1::STATUS_FAILED;
}

class TrxReader {
 public:
  TrxReader(const XmlDocument& document, Collector& out)
      : document_(document), out_(out) {}

  void Read() {
    const pugi::xml_node root = document_.root();
    for (const pugi::xml_node test : root.child("TestDefinitions").children()) {
      // Older versions add ", Assembly, Version=...".
      const std::string name =
          test.child("TestMethod").attribute("className").value();
      classes_[test.attribute("id").value()] = name.substr(0, name.find(", "));
    }
    const bool has_failed_test = Gather(root.child("Results"));
    // Tests come in the order in which they finished, which must not decide
    // which of two namesakes gets the " #2".
    std::ranges::stable_sort(tests_, {}, [](const Test& test) {
      return std::tie(test.name.suite, test.name.benchmark, test.id);
    });
    DistinctNames names;
    for (const auto& [name, id, node] : tests_) {
      out_.AddTest(names.Take(name), TrxStatus(node), ReadDuration(node),
                   node.child("Output")
                       .child("ErrorInfo")
                       .child("Message")
                       .text()
                       .get());
    }
    ReadSummary(root.child("ResultSummary"), has_failed_test);
  }

 private:
  struct Test {
    Name name;
    std::string id;
    pugi::xml_node node;
  };

  // A data-driven test is the sum of its rows, which count in its place.
  // Returns true if a test failed.
  bool Gather(pugi::xml_node results) {
    bool any_failed = false;
    for (const pugi::xml_node node : results.children()) {
      if (node.type() != pugi::node_element) continue;
      const bool failed = model::IsFailure(TrxStatus(node));
      const pugi::xml_node rows = node.child("InnerResults");
      const bool row_failed = Gather(rows);
      if (!rows.first_child() || (failed && !row_failed)) Keep(node);
      any_failed |= failed || row_failed;
    }
    return any_failed;
  }

  void Keep(pugi::xml_node node) {
    const std::string id = node.attribute("testId").value();
    const std::string& suite = classes_[id];
    // xUnit repeats the class in the test's name.
    const absl::string_view name =
        absl::StripPrefix(node.attribute("testName").value(), suite + ".");
    if (name.empty()) {
      return out_.Warn(document_.LineOf(node),
                       "skipped a test that has no name");
    }
    tests_.push_back({{.suite = suite,
                       .benchmark = std::string(name),
                       .metric = "time",
                       .unit = "s"},
                      id,
                      node});
  }

  Number ReadDuration(pugi::xml_node node) {
    static const LazyRE2 kDays = {R"((\d+)\.(\d+:.*))"};
    constexpr double kSecondsInDay = 86400;
    const absl::string_view text = node.attribute("duration").value();
    std::string days = "0";
    std::string clock(text);
    Matches(text, kDays, &days, &clock);
    const Number time{ToDouble(days) * kSecondsInDay + ClockToSeconds(clock),
                      document_.LineOf(node)};
    if (!text.empty() && std::isnan(time.value)) {
      out_.Fail(time.line, model::Quote(text) +
                               " is not a duration; write it like 00:00:01.5");
    }
    return time;
  }

  // If the test host crashes, the test that was running has no result.
  void ReadSummary(pugi::xml_node summary, bool has_failed_test) {
    std::string message;
    bool aborted = false;
    for (const pugi::xml_node info : summary.child("RunInfos").children()) {
      if (aborted || !model::IsFailure(TrxStatus(info))) continue;
      message = info.child("Text").text().get();
      aborted = absl::StrContains(message, "test run was aborted");
    }
    const v1::Status status = summary ? TrxStatus(summary) : v1::STATUS_OK;
    if (aborted || (model::IsFailure(status) && !has_failed_test)) {
      out_.AddOutcome(
          {.benchmark = "dotnet test", .metric = "time", .unit = "s"},
          model::IsFailure(status) ? status : v1::STATUS_FAILED, message);
    }
  }

  const XmlDocument& document_;
  Collector& out_;
  // By the id of the test.
  absl::flat_hash_map<std::string, std::string> classes_;
  std::vector<Test> tests_;
};

void ReadTrx(const XmlDocument& document, Collector& out) {
  TrxReader(document, out).Read();
}

}  // namespace

const XmlFormat kTrx = {"trx", {"TestRun"}, ReadTrx};

}  // namespace benchwatch::formats
