// Ruby's benchmark-ips: its text, and what `x.json!` writes.
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "core/formats/readers/crash_watch.h"
#include "core/formats/readers/ruby_exception.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/affixes.h"
#include "core/formats/syntax/json.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/numbers.h"
#include "core/model/validate.h"

namespace benchwatch::formats {
namespace {

Name IpsName(const std::string& label) {
  return {.benchmark = label, .metric = "throughput", .unit = "1/s"};
}

void ReadIpsJson(const Json& root, absl::string_view /*text*/, Collector& out) {
  DistinctNames names;
  for (const Json& entry : root.items()) {
    out.AddSummary(names.Take(IpsName(entry["name"].Text())),
                   entry.NumberAt("ips", out));
  }
}

bool IsIpsJson(const Json& root) {
  return root.first().Has("name") && root.first()["ips"].is_number();
}

// A job warms up all its benchmarks, and then measures them in the same order.
class IpsTextReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    const absl::string_view text = line.trimmed;
    exception_.Read(text);
    if (HasPrefix(text, "Warming up ---")) {
      EndJob();
      phase_ = Phase::kWarming;
    } else if (HasPrefix(text, "Calculating ---")) {
      if (phase_ != Phase::kWarming) EndJob();
      phase_ = Phase::kMeasuring;
    } else if (phase_ == Phase::kNone) {
      return;
    } else if (!ReadRow(line)) {
      if (crash_.Sees(line)) crash_message_ = std::string(text);
      // With `hold!`, each process measures only one benchmark.
      if (HasPrefix(text, "Pausing here")) paused_ = true;
      previous_ = std::string(text);
      return;
    }
    crash_.NoteReport(line);
  }

  void Finish() override {
    EndJob();
    if (phase_ != Phase::kNone && !failed_ &&
        (exception_.in_library() || !crash_message_.empty())) {
      Fail(out().NameOr("benchmark-ips"));
    }
  }

 private:
  enum class Phase { kNone, kWarming, kMeasuring };

  struct Entry {
    std::string label;
    std::optional<Number> rate;
  };

  bool ReadRow(const Line& line) {
    static const LazyRE2 kRow = {
        R"((?:(.*?) +)??(\d[\d.]*)([kMBTQ]?) +(i/100ms|\([^()]*%\) i/s.*))"};
    constexpr absl::string_view kThousands = "kMBTQ";
    std::string label, digits, suffix, rest;
    if (!absl::StrContains(line.trimmed, " i/") ||
        !Matches(line.trimmed, kRow, &label, &digits, &suffix, &rest)) {
      return false;
    }
    // A long label stands on a line of its own.
    if (label.empty()) label = previous_;
    if (label.empty()) label = out().NameOr("benchmark-ips");
    const auto [place, added] = places_.try_emplace(label, entries_.size());
    if (added) entries_.push_back({label});
    if (entries_.size() > model::kMaxMeasurements) {
      out().Refuse(line.number, "benchmarks", model::kMaxMeasurements);
    }
    if (rest == "i/100ms") return true;
    const double scale =
        suffix.empty() ? 1 : std::pow(1000, kThousands.find(suffix) + 1);
    // Of several `iterations`, the tool itself keeps the last.
    entries_[place->second].rate = {ToDouble(digits) * scale, line.number};
    return true;
  }

  // The first benchmark without a result is the one that was running.
  void EndJob() {
    bool blamed = paused_ || phase_ == Phase::kWarming;
    if (phase_ == Phase::kWarming) Fail(out().NameOr("benchmark-ips"));
    for (const auto& [label, rate] : entries_) {
      if (rate) {
        out().AddSummary(names_.Take(IpsName(label)), *rate);
      } else if (!std::exchange(blamed, true)) {
        Fail(label);
      }
    }
    entries_.clear();
    places_.clear();
    paused_ = false;
  }

  void Fail(const std::string& label) {
    const std::string& cause =
        exception_.in_library() ? exception_.message() : crash_message_;
    out().AddOutcome(
        names_.Take(IpsName(label)), v1::STATUS_FAILED,
        cause.empty() ? "the log ends before the benchmark does" : cause);
    failed_ = true;
  }

  Phase phase_ = Phase::kNone;
  // The current job's benchmarks, and their places by label.
  std::vector<Entry> entries_;
  absl::flat_hash_map<std::string, size_t> places_;
  bool paused_ = false;
  bool failed_ = false;
  std::string previous_;
  DistinctNames names_;
  RubyException exception_{"/benchmark/ips"};
  CrashWatch crash_;
  std::string crash_message_;
};

}  // namespace

const JsonFormat kBenchmarkIpsJson = {"benchmark-ips-json", IsIpsJson,
                                      ReadIpsJson};
const LogFormat kBenchmarkIpsText = {"benchmark-ips-text",
                                     MakeReader<IpsTextReader>};

}  // namespace benchwatch::formats
