#include "core/formats/read.h"

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/formats/completion.h"
#include "core/formats/detection.h"
#include "core/formats/pattern.h"
#include "core/formats/profiles/read_profile.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/decoder.h"
#include "core/formats/syntax/peek_buffer.h"
#include "core/model/ancestry.h"
#include "core/model/packed_runs.h"
#include "core/model/status_macros.h"
#include "core/model/test_total.h"
#include "core/model/text.h"
#include "core/model/validate.h"
#include "core/stats/numerics/parallel.h"
#include "re2/re2.h"

namespace benchwatch::formats {
namespace {

// Completes the runs on all cores, and drops those that are to be left out.
void CompleteRuns(const ReadOptions& options, model::Runs& runs,
                  Completion& completion) {
  constexpr int kRunsInTask = 16;
  std::vector<Completion> parts((runs.size() + kRunsInTask - 1) / kRunsInTask);
  std::vector<char> keep(runs.size());
  stats::RunInParallel(parts.size(), 0, [&](int task) {
    for (int i = task * kRunsInTask;
         i < std::min(runs.size(), (task + 1) * kRunsInTask); ++i) {
      keep[i] = parts[task].Complete(options, runs[i]) ? 1 : 0;
    }
  });
  for (Completion& part : parts) completion.Append(std::move(part));
  int kept = 0;
  for (int i = 0; i < runs.size(); ++i) {
    if (keep[i] != 0) runs.SwapElements(kept++, i);
  }
  runs.DeleteSubrange(kept, runs.size() - kept);
}

absl::StatusOr<v1::Results> ReadMeasurements(std::istream& input,
                                             const ReadOptions& options,
                                             model::PackedRuns* packed) {
  // The runs come either in here, or in the results.
  PackedPart early;
  ASSIGN_OR_RETURN(
      v1::Results results,
      DetectAndRead(input, options, packed == nullptr ? nullptr : &early));
  model::Runs& runs = *results.mutable_runs();
  CompleteRuns(options, runs, early.completion);
  RETURN_IF_ERROR(early.completion.Report(results));
  if (IsTestReport(results.format())) model::AddTestTotal(runs[0]);
  // Saved runs say what is known of their order themselves.
  if (results.format() != kBenchwatchJson.name) {
    model::InferParentsFromRows(&runs);
    early.runs.InferParentsFromRows();
  }
  if (packed == nullptr) return results;
  packed->Append(std::move(early.runs));
  model::PackedRuns::Packer packer(*packed);
  for (v1::Run& run : runs) packer.Add(run);
  runs.DeleteSubrange(0, runs.size());
  return results;
}

// Null for a file of results.
const ProfileFormat* ChooseProfileFormat(absl::string_view start,
                                         const ReadOptions& options) {
  for (const ProfileFormat* format : ProfileFormats()) {
    if (format->name == options.format) return format;
  }
  const ProfileFormat* format = DetectProfileFormat(start);
  if (format == nullptr) return nullptr;
  // Options that describe the results also reach the profiles beside them.
  std::istringstream text{std::string(start)};
  const bool described = HasPatterns(options) || !options.format.empty();
  return described && DetectAndRead(text, options, nullptr).ok() ? nullptr
                                                                 : format;
}

absl::StatusOr<v1::Results> ReadAsProfile(std::istream& input,
                                          const ProfileFormat& format,
                                          const std::string& file_name) {
  ASSIGN_OR_RETURN(ProfileFile file, ReadProfile(input, format));
  // "BM_Copy.pb.gz" may be the profile of BM_Copy. ResultsJoiner decides.
  std::string stem = std::filesystem::path(file_name).filename();
  static const LazyRE2 kExtensions = {R"((?:\.[a-z]+)?(?:\.pb)?(?:\.gz)?$)"};
  RE2::Replace(&stem, *kExtensions, "");
  file.profile.set_benchmark(model::ToStorableText(stem, model::kMaxTextBytes));
  v1::Results results;
  results.set_format(std::string(format.name));
  results.mutable_warnings()->Assign(file.warnings.begin(),
                                     file.warnings.end());
  *results.add_runs()->add_profiles() = std::move(file.profile);
  return results;
}

absl::StatusOr<v1::Results> ReadUnnamed(std::istream& source,
                                        const std::string& file_name,
                                        const ReadOptions& options,
                                        model::PackedRuns* packed) {
  PeekBuffer buffer(source);
  std::istream input(&buffer);
  const ProfileFormat* format = ChooseProfileFormat(buffer.Peek(), options);
  if (format != nullptr && !options.takes_profiles) return LoneProfileError();
  absl::StatusOr<v1::Results> results =
      format == nullptr ? ReadMeasurements(input, options, packed)
                        : ReadAsProfile(input, *format, file_name);
  RETURN_IF_ERROR(CheckReadable(source));
  return results;
}

}  // namespace

absl::Status LoneProfileError() {
  return absl::InvalidArgumentError(
      "a profile holds no results of its own; name it together with the result "
      "file of the same run, or put the two in one folder");
}

std::vector<std::string> FormatNames() {
  std::vector<std::string> names;
  for (const absl::string_view name : FindFormats("").Names()) {
    names.emplace_back(name);
  }
  for (const ProfileFormat* format : ProfileFormats()) {
    names.emplace_back(format->name);
  }
  std::ranges::sort(names);
  return names;
}

bool IsTestReport(absl::string_view format) {
  return format == kJunit.name || format == kTrx.name ||
         format == kGoTests.name;
}

absl::StatusOr<v1::Results> ReadResults(std::istream& input,
                                        absl::string_view file_name,
                                        const ReadOptions& options,
                                        model::PackedRuns* packed) {
  const std::string place = model::ToStorableText(file_name);
  absl::StatusOr<v1::Results> results =
      ReadUnnamed(input, place, options, packed);
  if (!results.ok()) return At(place, results.status());
  for (std::string& warning : *results->mutable_warnings()) {
    warning = absl::StrCat(place, ": ", warning);
  }
  return results;
}

}  // namespace benchwatch::formats
