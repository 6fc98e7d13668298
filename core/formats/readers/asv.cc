// A result file of asv (airspeed velocity): one commit, in one Python
// environment on one machine. Null is a failure there, and NaN a skip.
#include "core/formats/readers/asv.h"

#include <algorithm>
#include <any>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "core/formats/readers/named_commit.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/json.h"
#include "core/formats/syntax/json_finder.h"
#include "core/formats/syntax/match.h"
#include "core/model/text.h"
#include "core/model/validate.h"

namespace benchwatch::formats {
namespace {

using SharedAsvCatalog = std::shared_ptr<const AsvCatalog>;

bool IsAsvResult(const Json& root) {
  return root.Has("commit_hash") && root["results"].is_object();
}

bool IsAsvMetadata(const Json& root) {
  return root["version"].is_number() &&
         ((root.Has("machine") && !root.Has("results")) ||
          std::ranges::any_of(root.members(), [](const Json::Member& member) {
            return member.second.Has("param_names");
          }));
}

SharedAsvCatalog ToAsvCatalog(const Json& root) {
  auto catalog = std::make_shared<AsvCatalog>();
  for (const auto& [name, json] : root.members()) {
    if (!json.is_object()) continue;
    AsvCatalog::Benchmark& benchmark = catalog->benchmarks[name];
    benchmark = {json["type"].Text(), json["unit"].Text()};
    for (const Json& parameter : json["param_names"].items()) {
      benchmark.parameter_names.push_back(parameter.Text());
    }
  }
  return catalog;
}

// asv takes a benchmark's type from the start of its function's name.
Name AsvSeries(const std::string& benchmark, const AsvCatalog::Benchmark& known,
               bool has_statistics) {
  static const LazyRE2 kType = {
      R"((?i)(?:^|\.)(time|mem|peakmem|track)[^.]*$)"};
  std::string type = known.type;
  if (type.empty()) Holds(benchmark, kType, &type);
  absl::AsciiStrToLower(&type);
  Name name{.benchmark = benchmark};
  if (type == "time" || (type.empty() && has_statistics)) {
    name.metric = "time";
    name.unit = "s";
  } else if (absl::StrContains(type, "mem")) {
    name.metric = absl::StartsWith(type, "peak") ? "peak_memory" : "memory";
    name.unit = "B";
  } else if (known.unit != "unit") {
    name.unit = model::ToStorableText(known.unit, model::kMaxNameBytes);
  }
  return name;
}

// A parameter is stored as Python's repr() of it.
std::string AsvParameter(const Json& value) {
  static const LazyRE2 kString = {R"(u?'([^'\\]+)')"};
  std::string text = value.Text();
  std::string inner;
  return Matches(text, kString, &inner) ? inner : text;
}

class AsvReader {
 public:
  AsvReader(const Json& root, const AsvCatalog* catalog, Collector& out)
      : root_(root), catalog_(catalog), out_(out) {}

  void Read() {
    StartRun();
    for (const auto& [benchmark, row] : root_["results"].members()) {
      if (!out_.status().ok()) return;
      ReadBenchmark(benchmark, row);
    }
  }

 private:
  void StartRun() {
    // Older versions give the memory in kilobytes, or as the user typed it.
    constexpr int64_t kLeastBytes = 1'000'000'000;
    const Json& machine = root_["params"];
    out_.StartRun().set_environment(
        model::ToStorableText(machine["machine"].Text(), model::kMaxNameBytes));
    NoteCommit(root_["commit_hash"].Text(), root_["date"].Text(), out_);
    v1::Hardware& hardware = out_.hardware();
    hardware.set_cpu_model(machine["cpu"].Text());
    hardware.set_architecture(machine["arch"].Text());
    hardware.set_kernel(machine["os"].Text());
    if (int cores = 0;
        absl::SimpleAtoi(machine["num_cpu"].Text(), &cores) && cores > 0) {
      hardware.set_cores(cores);
    }
    if (int64_t bytes = 0; absl::SimpleAtoi(machine["ram"].Text(), &bytes) &&
                           bytes >= kLeastBytes) {
      hardware.set_memory_bytes(bytes);
    }
  }

  // From version 2 a row is a list, whose trailing nulls are left out. Before,
  // it was an object, or the result itself.
  const Json& Cell(const Json& row, absl::string_view column) const {
    const absl::Span<const Json> columns = root_["result_columns"].items();
    for (size_t i = 0; i < std::min(columns.size(), row.items().size()); ++i) {
      if (columns[i].Text() == column) return row.items()[i];
    }
    const bool is_result = columns.empty() && !row.is_object();
    return is_result && column == "result" ? row : row[column];
  }

  AsvCatalog::Benchmark Describe(const std::string& benchmark, const Json& row,
                                 size_t parameters) {
    AsvCatalog::Benchmark known;
    if (catalog_ == nullptr) {
      if (parameters > 0 || absl::StrContains(benchmark, "track")) {
        out_.Warn(row.line(),
                  "the names of parameters and the units of track_ benchmarks "
                  "are unknown; put asv's benchmarks.json before the results");
      }
    } else if (const auto found = catalog_->benchmarks.find(benchmark);
               found != catalog_->benchmarks.end()) {
      known = found->second;
    }
    // The catalog describes only a benchmark's newest form.
    if (known.parameter_names.size() != parameters) {
      known.parameter_names.clear();
      for (size_t i = 1; i <= parameters; ++i) {
        known.parameter_names.push_back(absl::StrCat("param", i));
      }
    }
    return known;
  }

  void ReadBenchmark(const std::string& benchmark, const Json& row) {
    const absl::Span<const Json> axes = Cell(row, "params").items();
    const AsvCatalog::Benchmark known = Describe(benchmark, row, axes.size());
    Name name = AsvSeries(
        benchmark, known,
        Cell(row, "stats_repeat").is_array() || !Cell(row, "stats").is_null());
    const Json& python = root_[root_.Has("env_name") ? "env_name" : "python"];
    if (!python.is_null()) name.parameters["env_name"] = python.Text();

    const Json& results = Cell(row, "result");
    const absl::Span<const Json> samples = Cell(row, "samples").items();
    double count = 1;
    for (const Json& axis : axes) count *= axis.items().size();
    if (results.is_array() && results.items().size() != count) {
      return out_.Fail(
          row.line(),
          absl::StrCat("the results of ", model::Quote(benchmark),
                       " do not fit its parameters; ", kRewriteRemedy));
    }
    for (size_t i = 0; i < count && out_.status().ok(); ++i) {
      // The last parameter changes fastest.
      for (size_t axis = axes.size(), rest = i; axis-- > 0;) {
        const absl::Span<const Json> values = axes[axis].items();
        name.parameters[known.parameter_names[axis]] =
            AsvParameter(values[rest % values.size()]);
        rest /= values.size();
      }
      Add(names_.Take(name), results.is_array() ? results.items()[i] : results,
          i < samples.size() ? samples[i].ToSamples() : std::vector<Number>());
    }
  }

  void Add(const Name& name, const Json& result,
           const std::vector<Number>& samples) {
    const Number number = result.ToNumber(out_);
    if (result.is_null()) {
      out_.AddOutcome(name, v1::STATUS_FAILED);
    } else if (std::isnan(number.value)) {
      out_.AddOutcome(name, v1::STATUS_SKIPPED);
    } else if (samples.empty()) {
      out_.AddSummary(name, number);
    } else {
      out_.AddTrial(name, samples);
    }
  }

  const Json& root_;
  const AsvCatalog* catalog_;
  Collector& out_;
  DistinctNames names_;
};

// benchmarks.json may also come first in the same input.
void ReadAsv(const Json& root, absl::string_view /*text*/, Collector& out) {
  const auto* earlier = std::any_cast<SharedAsvCatalog>(&out.reader_state());
  if (IsAsvResult(root)) {
    AsvReader(root,
              (earlier == nullptr ? out.options().asv_catalog : *earlier).get(),
              out)
        .Read();
  } else if (earlier == nullptr || (*earlier)->benchmarks.empty()) {
    out.reader_state() = ToAsvCatalog(root);
  }
}

bool IsAsv(const Json& root) {
  return IsAsvResult(root) || IsAsvMetadata(root);
}

}  // namespace

const JsonFormat kAsv = {"asv", IsAsv, ReadAsv};

std::shared_ptr<const AsvCatalog> ReadAsvCatalog(std::istream& input) {
  const ReadOptions options;
  Collector found(options);
  const std::unique_ptr<Reader> finder = MakeJsonFinder({&kAsv}, found);
  const absl::Status status = ForEachLine(input, [&](const Line& line) {
    finder->Read(line);
    return found.status();
  });
  const auto* catalog = std::any_cast<SharedAsvCatalog>(&found.reader_state());
  if (!status.ok() || catalog == nullptr || found.HasResults()) return nullptr;
  return *catalog;
}

}  // namespace benchwatch::formats
