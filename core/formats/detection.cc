#include "core/formats/detection.h"

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/formats/hints.h"
#include "core/formats/pattern.h"
#include "core/formats/registry.h"
#include "core/formats/stray_bytes.h"
#include "core/formats/syntax/json_finder.h"
#include "core/formats/syntax/table.h"
#include "core/formats/syntax/xml.h"
#include "core/model/hardware.h"
#include "core/model/history.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/validate.h"

namespace benchwatch::formats {
namespace {

// One reader, and what it has found.
struct Attempt {
  explicit Attempt(const ReadOptions& options) : found(options) {}
  bool Succeeded() const { return found.status().ok() && found.HasResults(); }

  Collector found;
  std::unique_ptr<Reader> reader;
  // The format's name if this reads a log; empty if it looks for documents.
  absl::string_view log_format;
  bool taken = false;
};

// A report's account of its machine must never make a run invalid.
void AddHardware(v1::Hardware named, model::Runs& runs) {
  for (std::string* text : {named.mutable_cpu_model(), named.mutable_kernel(),
                            named.mutable_architecture()}) {
    *text = model::ToStorableText(*text, model::kMaxNameBytes);
    absl::RemoveExtraAsciiWhitespace(text);
  }
  // Tools that cannot tell write "Unknown" or "Unknown processor".
  if (absl::StartsWithIgnoreCase(named.cpu_model(), "unknown")) {
    named.clear_cpu_model();
  }
  named.set_architecture(model::KnownArchitecture(named.architecture()));
  if (named.ByteSizeLong() == 0) return;
  for (v1::Run& run : runs) {
    if (!run.has_hardware()) *run.mutable_hardware() = named;
  }
}

// Shows each line to the readers of all formats, and then sees who found what.
// Results can start anywhere in a log, so no prefix of it would do to sniff.
class Detection {
 public:
  Detection(const ReadOptions& options, PackedPart* packed)
      : options_(options),
        packed_(packed),
        stray_bytes_(options),
        long_lines_(options),
        unread_reports_(options) {}

  absl::Status AddReaders() {
    if (HasPatterns(options_)) {
      Attempt& log = NewAttempt("pattern");
      ASSIGN_OR_RETURN(log.reader, MakePatternReader(log.found));
      return absl::OkStatus();
    }
    const Formats formats = FindFormats(options_.format);
    if (formats.Names().empty()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "there is no format ", model::Quote(options_.format),
          "; the formats are ", absl::StrJoin(FormatNames(), ", ")));
    }
    AddFinder(MakeJsonFinder, formats.json);
    AddFinder(MakeXmlFinder, formats.xml);
    AddFinder(MakeTableFinder, formats.tables);
    for (const LogFormat* format : formats.logs) {
      Attempt& log = NewAttempt(format->name);
      log.reader = format->make_reader(log.found);
    }
    return absl::OkStatus();
  }

  absl::Status Read(const Line& line) {
    blank_ &= line.trimmed.empty();
    if (line.has_stray_bytes) stray_bytes_.Warn(line.number, "not UTF-8");
    if (line.starts && !line.ends) {
      long_lines_.Warn(line.number, "skipped a line of over 1 MiB");
    }
    if (!has_results_ && !HasPatterns(options_)) {
      HintAtToolFlag(line, unread_reports_);
    }
    for (const auto& attempt : attempts_) {
      if (!(line.starts && line.ends) && !attempt->log_format.empty()) break;
      attempt->reader->Read(line);
      if (attempt->found.refused()) return attempt->found.status();
      has_results_ |= attempt->found.HasResults();
      if (attempt->reader->OwnsLine()) break;
    }
    return absl::OkStatus();
  }

  absl::StatusOr<v1::Results> Finish() {
    const std::vector<std::string> stray = stray_bytes_.Warnings();
    // Packed runs could not be searched for damaged names.
    return stray.empty()
               ? FinishReaders(/*pack=*/packed_ != nullptr)
               : ReportStrayBytes(stray[0], FinishReaders(/*pack=*/false));
  }

 private:
  absl::StatusOr<v1::Results> FinishReaders(bool pack) {
    for (const auto& attempt : attempts_) {
      if (pack && attempt->log_format.empty()) attempt->found.PackRuns();
      attempt->reader->Finish();
      if (attempt->found.refused()) return attempt->found.status();
    }
    if (!TakeResults()) return ExplainNoResults();
    for (const auto& attempt : attempts_) WarnOf(*attempt);
    return std::move(results_);
  }

  Attempt& NewAttempt(absl::string_view log_format) {
    attempts_.push_back(std::make_unique<Attempt>(options_));
    attempts_.back()->log_format = log_format;
    return *attempts_.back();
  }

  void AddFinder(auto make_finder, const auto& formats) {
    if (formats.empty()) return;
    Attempt& attempt = NewAttempt("");
    attempt.reader = make_finder(formats, attempt.found);
  }

  // A document stands alone, as the text around it may be its tool's report of
  // the same results. The tools in one job's log make one run together.
  bool TakeResults() {
    std::vector<std::string> formats;
    for (const auto& attempt : attempts_) {
      if (!attempt->Succeeded()) continue;
      attempt->taken = true;
      auto& runs = attempt->found.runs();
      if (options_.reads_hardware) AddHardware(attempt->found.hardware(), runs);
      if (formats.empty()) {
        results_.mutable_runs()->Swap(&runs);
        if (attempt->found.packed() != nullptr) {
          *packed_ = std::move(*attempt->found.packed());
        }
      } else {
        results_.mutable_runs(0)->MergeFrom(runs[0]);
      }
      formats.push_back(FormatOf(*attempt));
      if (attempt->log_format.empty()) break;
      if (formats.size() == 1) TakeWarnings(long_lines_);
    }
    results_.set_format(absl::StrJoin(formats, "+"));
    return !formats.empty();
  }

  static std::string FormatOf(const Attempt& attempt) {
    return absl::StrCat(attempt.log_format,
                        absl::StrJoin(attempt.found.formats(), "+"));
  }

  void TakeWarnings(const Collector& from) {
    for (std::string& text : from.Warnings()) {
      results_.add_warnings(std::move(text));
    }
  }

  void WarnOf(const Attempt& attempt) {
    if (!attempt.found.status().ok()) {
      results_.add_warnings(absl::StrCat(attempt.found.status().message(),
                                         "; skipped that part of the file"));
    } else if (attempt.Succeeded() && !attempt.taken) {
      results_.add_warnings(
          absl::StrCat("skipped other results, which --format ",
                       FormatOf(attempt), " reads"));
    } else {
      TakeWarnings(attempt.found);
    }
  }

  absl::Status ExplainNoResults() const {
    if (blank_) {
      return absl::InvalidArgumentError(
          "it is empty; check that the benchmarks ran and wrote to it");
    }
    for (const auto& attempt : attempts_) {
      RETURN_IF_ERROR(attempt->found.status());
    }
    const Collector* best = &unread_reports_;
    for (const auto& attempt : attempts_) {
      const Collector& found = attempt->found;
      if (found.hint_weight() > best->hint_weight()) best = &found;
      const std::vector<std::string> warnings = found.Warnings();
      if (attempt->log_format.empty() ? found.formats().empty()
                                      : warnings.empty()) {
        continue;
      }
      return absl::InvalidArgumentError(absl::StrCat(
          absl::StrJoin(warnings, "; "), warnings.empty() ? "" : "; ",
          "found no results in the format ", FormatOf(*attempt),
          "; check that the benchmarks ran"));
    }
    const std::string cause = best->hint().empty()
                                  ? absl::StrJoin(long_lines_.Warnings(), "")
                                  : best->hint();
    return absl::InvalidArgumentError(
        absl::StrCat(cause, cause.empty() ? "" : "; ", WhatWasSought()));
  }

  std::string WhatWasSought() const {
    if (HasPatterns(options_)) {
      return "no line matches the pattern; write it for lines without their "
             "colour codes and CI timestamps";
    }
    if (!options_.format.empty()) {
      return absl::StrCat("found no results in the format ", options_.format,
                          "; leave out --format to have it detected");
    }
    return "found no results in any known format (--pattern reads other logs)";
  }

  const ReadOptions& options_;
  PackedPart* packed_;
  // Those that look for documents come first.
  std::vector<std::unique_ptr<Attempt>> attempts_;
  Collector stray_bytes_;
  Collector long_lines_;
  Collector unread_reports_;
  bool blank_ = true;
  bool has_results_ = false;
  v1::Results results_;
};

}  // namespace

absl::StatusOr<v1::Results> DetectAndRead(std::istream& input,
                                          const ReadOptions& options,
                                          PackedPart* packed) {
  Detection detection(options, packed);
  RETURN_IF_ERROR(detection.AddReaders());
  RETURN_IF_ERROR(ForEachLine(
      input, [&](const Line& line) { return detection.Read(line); }));
  return detection.Finish();
}

}  // namespace benchwatch::formats
