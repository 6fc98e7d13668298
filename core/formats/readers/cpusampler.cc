// The histogram of GraalVM's --cpusampler, in all three layouts.
#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/numbers.h"
#include "core/model/validate.h"
#include "core/profile/call_tree.h"

namespace benchwatch::formats {
namespace {

// A method's file, without the place and the version of its gem.
std::string StableSourceFile(std::string file) {
  static const LazyRE2 kGem = {R"(^(?:.*/)?gems/([^/]+?)-\d[^/]*/)"};
  RE2::Replace(&file, *kGem, R"(\1/)");
  return file;
}

class CpuSamplerReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    static const LazyRE2 kThread = {
        R"((?:Thread: )?Thread\[(?:#\d+,)?([^,]*),.*)"};
    const absl::string_view text = line.trimmed;
    std::string thread;
    if (absl::StartsWith(text, "Sampling Histogram.")) {
      EndTable();
      thread_.clear();
      static const LazyRE2 kPeriod = {R"(with period (\d{1,6})ms)"};
      Holds(text, kPeriod, &period_milliseconds_);
    } else if (absl::StartsWith(text, "Thread") &&
               Matches(text, kThread, &thread)) {
      EndTable();
      thread_ = thread == "main" ? "" : thread;
    } else if (absl::StartsWith(text, "Name ") &&
               absl::StrContains(text, "Total Time") &&
               absl::StrContains(text, "Self Time")) {
      in_table_ = true;
    } else if (in_table_ && absl::StrContains(text, '|')) {
      ReadRow(line);
    }
  }

  void Finish() override {
    EndTable();
    if (tree_ == nullptr || !out().HasResults()) return;
    v1::Profile& all = *out().CurrentRun().add_profiles();
    tree_->WriteTo(all);
    all.set_unit("s");
    all.set_period(std::max(1, period_milliseconds_) / 1000.0);
  }

 private:
  struct Method {
    Name name;
    int source_line = 0;
    Number total;
    Number self;
  };

  // Blocks of one name in one file are numbered by their place, not their time.
  void EndTable() {
    std::ranges::sort(methods_, {}, [](const Method& method) {
      return std::pair(method.source_line, method.self.line);
    });
    DistinctNames names;
    for (const Method& method : methods_) {
      const Name name = names.Take(method.name);
      out().AddSummary(name, method.self);
      out().AddSummary(name.Auxiliary("total_time", "ms"), method.total);
      if (out().options().takes_profiles) AddToProfile(method);
    }
    methods_.clear();
  }

  // The table has no callers, so each method is a stack of its own.
  void AddToProfile(const Method& method) {
    constexpr double kLongest = 1e15;
    if (tree_ == nullptr) tree_ = std::make_unique<profile::CallTree>();
    tree_->Add({tree_->Symbol(method.name.benchmark)},
               std::min(method.self.value, kLongest) / 1000);
  }

  void ReadRow(const Line& line) {
    static const LazyRE2 kRow = {
        R"((.+?) +\|\|? +(\d+)ms +[\d.,]+% (?:\| +\S+% )*)"
        R"(\|\| +(\d+)ms +[\d.,]+% (?:\| +\S+% )*\|\|? *(.*?)(?:~(\d+)\S*)?)"};
    Method method{.name = {.metric = "self_time", .unit = "ms"}};
    std::string total, self, file, source_line;
    if (!Matches(line.trimmed, kRow, &method.name.benchmark, &total, &self,
                 &file, &source_line)) {
      if (!absl::StrContains(line.trimmed, "% |")) return;
      return out().Warn(line.number, "skipped a garbled row of the histogram");
    }
    method.name.suite = StableSourceFile(file);
    if (!thread_.empty()) method.name.parameters["thread"] = thread_;
    if (!absl::SimpleAtoi(source_line, &method.source_line)) {
      method.source_line = 0;
    }
    method.total = {ToDouble(total), line.number};
    method.self = {ToDouble(self), line.number};
    methods_.push_back(std::move(method));
    if (methods_.size() > model::kMaxMeasurements) {
      out().Refuse(line.number, "methods", model::kMaxMeasurements);
    }
  }

  bool in_table_ = false;
  int period_milliseconds_ = 10;
  std::string thread_;
  std::vector<Method> methods_;
  // Of all threads.
  std::unique_ptr<profile::CallTree> tree_;
};

}  // namespace

const LogFormat kCpuSampler = {"cpusampler", MakeReader<CpuSamplerReader>};

}  // namespace benchwatch::formats
