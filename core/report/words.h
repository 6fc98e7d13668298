// Names and phrases that several reports share.
#ifndef CORE_REPORT_WORDS_H_
#define CORE_REPORT_WORDS_H_

#include <set>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "benchwatch/v1/finding.pb.h"
#include "benchwatch/v1/run.pb.h"
#include "core/model/series.h"
#include "core/report/numbers.h"
#include "core/report/page.h"

namespace benchwatch::report {

// Names series for a list: with the metric and the environment only where they
// tell its entries apart.
class Labeler {
 public:
  Labeler() = default;
  // `all` holds Measurement, Series, Finding or Row messages.
  template <typename Range>
  explicit Labeler(const Range& all) {
    for (const auto& named : all) Include(named);
  }

  template <typename Named>
  void Include(const Named& named) {
    metrics_.insert(named.metric());
    environments_.insert(EnvironmentOf(named));
  }

  template <typename Named>
  Text operator()(const Named& named) const {
    Text label = model::BenchmarkName(named);
    if (metrics_.size() > 1 && !named.metric().empty()) {
      label.Add(" ").Add(named.metric(), Tone::kFaint);
    }
    if (environments_.size() > 1 && !EnvironmentOf(named).empty()) {
      label.Add(" ").Add("on " + EnvironmentOf(named), Tone::kAccent);
    }
    return label;
  }

 private:
  template <typename Named>
  static std::string EnvironmentOf(const Named& named) {
    if constexpr (requires { named.environment(); }) {
      return named.environment();
    } else {
      return "";
    }
  }

  std::set<std::string> metrics_;
  std::set<std::string> environments_;
};

// "failed", "timed out" or "skipped"; empty for any other status.
Text DescribeStatus(v1::Status status);

// The value of a Measurement, Point or Side, or else why it has none.
template <typename Valued>
Text DescribeOutcome(const Valued& valued, absl::string_view unit) {
  return valued.has_value() ? Text(FormatValue(valued.value(), unit))
                            : DescribeStatus(valued.status());
}

// "cpu_model: A → B; cores: 2 → 4".
std::string DescribeDifferences(
    const google::protobuf::RepeatedPtrField<v1::Difference>& differences);

// "a", "a and b", "a, b and c"; past `most` items, "a, b and 3 more".
std::string JoinWords(std::vector<std::string> words, size_t most = 6);

// The parts that are not empty, with a dot between them.
std::string JoinFacts(std::vector<std::string> facts);

// "lower is better", "higher is better", or empty.
std::string DescribeDirection(v1::Direction direction);

// Says that a list has `rest` more rows, if it has, and how to see them.
void AddRestNotice(size_t rest, Page& page);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_WORDS_H_
