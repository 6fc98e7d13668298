#include "core/formats/read.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/formats/completion.h"
#include "core/formats/detection.h"
#include "core/formats/registry.h"
#include "core/model/ancestry.h"
#include "core/model/packed_runs.h"
#include "core/model/status_macros.h"
#include "core/model/test_total.h"
#include "core/model/text.h"
#include "core/stats/numerics/parallel.h"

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

absl::StatusOr<v1::Results> ReadUnnamed(std::istream& input,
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

}  // namespace

std::vector<std::string> FormatNames() {
  std::vector<std::string> names;
  for (const absl::string_view name : FindFormats("").Names()) {
    names.emplace_back(name);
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
  absl::StatusOr<v1::Results> results = ReadUnnamed(input, options, packed);
  if (!results.ok()) return At(place, results.status());
  for (std::string& warning : *results->mutable_warnings()) {
    warning = absl::StrCat(place, ": ", warning);
  }
  return results;
}

}  // namespace benchwatch::formats
