// RSpec's text report: the total, --profile's examples, and those that failed.
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "core/formats/readers/rspec.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/affixes.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/numbers.h"
#include "core/model/validate.h"

namespace benchwatch::formats {
namespace {

// Seconds from "0.5 seconds" or "1 minute 3.27 seconds", or NaN.
double RspecSeconds(absl::string_view text) {
  static const LazyRE2 kDuration = {
      R"((?:(\d+) minutes? )?([\d.]+(?:e-\d+)?) seconds?)"};
  std::string minutes;
  std::string seconds;
  if (!Matches(text, kDuration, &minutes, &seconds)) return NAN;
  return 60 * ToDouble("0" + minutes) + ToDouble(seconds);
}

class RspecTextReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    if (line.trimmed.empty() || ReadHeading(line)) return;
    switch (part_) {
      case Part::kPending:
        return ReadPending(line);
      case Part::kProfile:
        return ReadProfile(line);
      case Part::kSummary:
        return ReadSummary(line);
      case Part::kOther:
        return;
    }
  }

  void Finish() override {
    if (total_) {
      out().AddTest(RspecTotalName(out()),
                    broken_ ? v1::STATUS_FAILED : v1::STATUS_OK, *total_,
                    kRspecErrorOutside);
    }
    if (load_) {
      out().AddTrial(RspecTotalName(out()).Auxiliary("load_time", "s"),
                     {*load_});
    }
    DistinctNames names;
    for (const auto& [name, status, time] : examples_) {
      out().AddTest(names.Take(name), status, time, "");
    }
    total_ = load_ = std::nullopt;
    broken_ = false;
    examples_.clear();
    by_description_.clear();
  }

 private:
  enum class Part { kOther, kPending, kProfile, kSummary };

  struct Example {
    Name name;
    v1::Status status;
    Number time;
  };

  bool ReadHeading(const Line& line) {
    static const LazyRE2 kProfile = {R"(Top \d+ slowest examples \(.*)"};
    static const LazyRE2 kFinished = {
        R"(Finished in ([^(]*seconds?)(?: \(files took (.*) to load\))?)"};
    const absl::string_view text = line.trimmed;
    if (text[0] != 'P' && text[0] != 'T' && text[0] != 'F') return false;
    std::string total;
    std::string load;
    if (HasPrefix(text, "Pending: (Failures listed")) {
      StartPart(Part::kPending);
    } else if (HasPrefix(text, "Top ")) {
      if (!absl::StrContains(text, " slowest example")) return false;
      StartPart(Matches(text, kProfile) ? Part::kProfile : Part::kOther);
    } else if (text == "Failures:") {
      part_ = Part::kOther;
    } else if (HasPrefix(text, "Finished in ") &&
               Matches(text, kFinished, &total, &load)) {
      StartPart(Part::kSummary);
      total_ = {RspecSeconds(total), line.number};
      if (!load.empty()) load_ = {RspecSeconds(load), line.number};
    } else {
      return false;
    }
    return true;
  }

  // A part that comes after a summary belongs to the next report.
  void StartPart(Part part) {
    if (total_) Finish();
    part_ = part;
    description_.clear();
  }

  void ReadPending(const Line& line) {
    static const LazyRE2 kExample = {R"(\d+\) (.+))"};
    static const LazyRE2 kPlace = {R"(# (\S+\.rb):\d+.*)"};
    std::string file;
    if (!Matches(line.trimmed, kExample, &description_) &&
        !description_.empty() && Matches(line.trimmed, kPlace, &file)) {
      Add(file, v1::STATUS_SKIPPED, {NAN, line.number});
    }
  }

  void ReadProfile(const Line& line) {
    static const LazyRE2 kTime = {
        R"((\d.*? seconds?) (\S.*?)(?::\d+|\[[\d:]+\]))"};
    std::string time;
    std::string file;
    if (description_.empty() || !Matches(line.trimmed, kTime, &time, &file)) {
      description_ = std::string(line.trimmed);
    } else {
      Add(file, v1::STATUS_OK, {RspecSeconds(time), line.number});
    }
  }

  void ReadSummary(const Line& line) {
    static const LazyRE2 kFailed = {
        R"(rspec ['"]?(.+?)(?::\d+|\[[\d:,]+\])['"]? # (.+))"};
    std::string file;
    if (HasSuffix(line.trimmed, " occurred outside of examples")) {
      broken_ = true;
    } else if (HasPrefix(line.trimmed, "rspec ") &&
               Matches(line.trimmed, kFailed, &file, &description_)) {
      Add(file, v1::STATUS_FAILED, {NAN, line.number});
    }
  }

  // The profile also times examples that are listed as pending or as failed.
  void Add(const std::string& file, v1::Status status, Number time) {
    const auto [known, added] =
        by_description_.try_emplace(description_, examples_.size());
    if (added || (examples_[known->second].status == v1::STATUS_OK) ==
                     (status == v1::STATUS_OK)) {
      examples_.push_back({RspecExampleName(file, description_), status, time});
    } else if (status != v1::STATUS_OK) {
      examples_[known->second].status = status;
    }
    description_.clear();
    if (examples_.size() > model::kMaxMeasurements) {
      out().Refuse(time.line, "examples", model::kMaxMeasurements);
    }
  }

  Part part_ = Part::kOther;
  std::string description_;
  std::vector<Example> examples_;
  absl::flat_hash_map<std::string, size_t> by_description_;
  std::optional<Number> total_;
  std::optional<Number> load_;
  bool broken_ = false;
};

}  // namespace

const LogFormat kRspecText = {"rspec-text", MakeReader<RspecTextReader>};

}  // namespace benchwatch::formats
