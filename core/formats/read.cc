#include "core/formats/read.h"

#include <algorithm>
#include <deque>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/formats/input_limits.h"
#include "core/formats/json_finder.h"
#include "core/formats/registry.h"
#include "core/formats/table.h"
#include "core/model/commit_graph.h"
#include "core/model/normalize.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/units.h"
#include "core/model/validate.h"

namespace benchwatch::formats {
namespace {

// Shows each line to the readers of all formats, and then sees who found what.
// Results can start anywhere in a log, so no prefix of it would do to sniff.
class Detection {
 public:
  explicit Detection(const ReadOptions& options)
      : options_(options), notes_(options) {}

  absl::Status AddReaders() {
    const Formats formats = FindFormats(options_.format);
    if (formats.Names().empty()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "there is no format ", model::Quote(options_.format),
          "; the formats are ", absl::StrJoin(FormatNames(), ", ")));
    }
    Attempt& json = documents_.emplace_back(options_);
    json.reader = MakeJsonFinder(formats.json, json.found);
    Attempt& table = documents_.emplace_back(options_);
    table.reader = MakeTableFinder(formats.tables, table.found);
    for (const LogFormat* format : formats.logs) {
      Attempt& log = logs_.emplace_back(options_);
      log.reader = format->make_reader(log.found);
      log.found.NoteFormat(format->name);
    }
    return absl::OkStatus();
  }

  absl::Status Read(const Line& line) {
    blank_ &= line.trimmed.empty();
    if (line.recoded) {
      notes_.Warn(line.number, "read a line that is not UTF-8 as Windows-1252");
    }
    RETURN_IF_ERROR(Show(line, documents_));
    if (line.starts && line.ends) return Show(line, logs_);
    if (line.starts)
      long_lines_.Warn(line.number, "skipped a line of over 1 MiB");
    return absl::OkStatus();
  }

  // A document wins over a log, which may only be its tool's other output.
  absl::StatusOr<v1::Results> Finish() {
    for (auto* attempts : {&documents_, &logs_}) {
      for (Attempt& attempt : *attempts) {
        attempt.reader->Finish();
        if (attempt.found.refused()) return attempt.found.status();
      }
    }
    const auto document = std::ranges::find_if(documents_, &Attempt::Succeeded);
    if (document != documents_.end()) {
      Take(document->found);
    } else {
      for (Attempt& log : logs_) {
        if (log.Succeeded()) Take(log.found);
      }
      TakeWarnings(long_lines_);
    }
    if (results_.runs().empty()) return ExplainNoResults();
    WarnOfTheRest();
    return std::move(results_);
  }

 private:
  struct Attempt {
    explicit Attempt(const ReadOptions& options) : found(options) {}
    bool Succeeded() const { return found.status().ok() && found.HasResults(); }

    Collector found;
    std::unique_ptr<Reader> reader;
  };

  static absl::Status Show(const Line& line, std::deque<Attempt>& attempts) {
    for (Attempt& attempt : attempts) {
      attempt.reader->Read(line);
      if (attempt.found.refused()) return attempt.found.status();
    }
    return absl::OkStatus();
  }

  // One job's log can hold several tools' results, which make one run.
  void Take(Collector& found) {
    if (results_.runs().empty()) {
      results_.mutable_runs()->Swap(&found.runs());
    } else {
      results_.mutable_runs(0)->MergeFrom(found.runs()[0]);
      found.runs().Clear();
      results_.mutable_format()->push_back('+');
    }
    results_.mutable_format()->append(absl::StrJoin(found.formats(), "+"));
    TakeWarnings(found);
  }

  void TakeWarnings(const Collector& from) {
    for (std::string& text : from.Warnings()) {
      results_.add_warnings(std::move(text));
    }
  }

  void WarnOfTheRest() {
    TakeWarnings(notes_);
    for (auto* attempts : {&documents_, &logs_}) {
      for (Attempt& attempt : *attempts) {
        Collector& found = attempt.found;
        if (!found.status().ok()) {
          results_.add_warnings(
              absl::StrCat(found.status().message(), "; skipped that part"));
        } else if (!found.HasResults() && attempts == &documents_) {
          TakeWarnings(found);
        } else if (found.HasResults() && !found.runs().empty()) {
          results_.add_warnings(
              absl::StrCat("skipped other results, which --format ",
                           found.formats().front(), " reads"));
        }
      }
    }
  }

  absl::Status ExplainNoResults() {
    const Collector* best_hint = &notes_;
    std::string recognised;
    for (auto* attempts : {&documents_, &logs_}) {
      for (const Attempt& attempt : *attempts) {
        const Collector& found = attempt.found;
        RETURN_IF_ERROR(found.status());
        if (found.hint_weight() > best_hint->hint_weight()) best_hint = &found;
        const std::vector<std::string> warnings = found.Warnings();
        if (found.formats().empty() || !recognised.empty()) continue;
        if (attempts == &logs_ && warnings.empty()) continue;
        recognised = absl::StrCat("it is in the format ", found.formats()[0],
                                  ", but holds no results",
                                  warnings.empty() ? "" : ": " + warnings[0]);
      }
    }
    if (blank_) return absl::InvalidArgumentError("it is empty");
    if (!recognised.empty()) return absl::InvalidArgumentError(recognised);
    return absl::InvalidArgumentError(
        absl::StrCat(best_hint->hint(), best_hint->hint().empty() ? "" : "; ",
                     "found no results", Sought()));
  }

  std::string Sought() const {
    if (!options_.format.empty()) return " in the format " + options_.format;
    return " in any known format (--pattern reads other logs)";
  }

  const ReadOptions& options_;
  std::deque<Attempt> documents_;
  std::deque<Attempt> logs_;
  Collector notes_;
  Collector long_lines_{options_};
  bool blank_ = true;
  v1::Results results_;
};

void DescribeBareNumbers(const ReadOptions& options, v1::Run& run) {
  const bool has_direction = options.direction != v1::DIRECTION_UNSPECIFIED;
  for (v1::Measurement& measurement : *run.mutable_measurements()) {
    if (measurement.auxiliary()) continue;
    if (has_direction && measurement.direction() == v1::DIRECTION_UNSPECIFIED &&
        model::ParseUnit(measurement.unit()).direction ==
            v1::DIRECTION_UNSPECIFIED) {
      measurement.set_direction(options.direction);
    }
    if (measurement.unit().empty()) measurement.set_unit(options.unit);
  }
}

// Normalises and checks the runs. One in which nothing ran is left out.
absl::Status CompleteRuns(const ReadOptions& options, v1::Results& results) {
  auto& runs = *results.mutable_runs();
  int kept = 0;
  for (int i = 0; i < runs.size(); ++i) {
    DescribeBareNumbers(options, runs[i]);
    for (std::string& warning : model::NormalizeRun(&runs[i])) {
      results.add_warnings(std::move(warning));
    }
    if (runs[i].measurements().empty()) continue;
    const absl::Status valid = model::ValidateMeasurements(runs[i]);
    if (!valid.ok()) {
      return runs.size() == 1 ? valid : At(absl::StrCat("run ", i + 1), valid);
    }
    runs.SwapElements(kept++, i);
  }
  runs.DeleteSubrange(kept, runs.size() - kept);
  if (runs.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "it holds no results",
        results.warnings().empty() ? "" : ": " + results.warnings(0)));
  }
  // Saved runs say what is known of their order themselves.
  if (results.format() != kBenchwatchJson.name) {
    model::InferParentsFromRows(&runs);
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::Results> ReadUnnamed(std::istream& input,
                                        const ReadOptions& options) {
  Detection detection(options);
  RETURN_IF_ERROR(detection.AddReaders());
  RETURN_IF_ERROR(ForEachLine(
      input, [&](const Line& line) { return detection.Read(line); }));
  ASSIGN_OR_RETURN(v1::Results results, detection.Finish());
  RETURN_IF_ERROR(CompleteRuns(options, results));
  return results;
}

}  // namespace

std::vector<std::string> FormatNames() {
  std::vector<std::string> names;
  for (const absl::string_view name : FindFormats("").Names()) {
    names.emplace_back(name);
  }
  std::ranges::sort(names);
  return names;
}

absl::StatusOr<v1::Results> ReadResults(std::istream& input,
                                        absl::string_view file_name,
                                        const ReadOptions& options) {
  const std::string place = model::ToStorableText(file_name);
  absl::StatusOr<v1::Results> results = ReadUnnamed(input, options);
  if (!results.ok()) return At(place, results.status());
  for (std::string& warning : *results->mutable_warnings()) {
    warning = absl::StrCat(place, ": ", warning);
  }
  return results;
}

}  // namespace benchwatch::formats
