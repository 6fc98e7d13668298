#include "core/formats/read.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/formats/detection.h"
#include "core/formats/registry.h"
#include "core/model/commit_graph.h"
#include "core/model/normalize.h"
#include "core/model/parallel.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/units.h"
#include "core/model/validate.h"

namespace benchwatch::formats {
namespace {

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
  struct Outcome {
    std::vector<std::string> warnings;
    absl::Status valid;
    bool empty = false;
  };
  std::vector<Outcome> outcomes(runs.size());
  constexpr int kRunsInTask = 16;
  model::RunInParallel(
      (runs.size() + kRunsInTask - 1) / kRunsInTask, 0, [&](int task) {
        for (int i = task * kRunsInTask;
             i < std::min(runs.size(), (task + 1) * kRunsInTask); ++i) {
          DescribeBareNumbers(options, runs[i]);
          outcomes[i] = {model::NormalizeRun(&runs[i]),
                         model::ValidateMeasurements(runs[i]),
                         runs[i].measurements().empty()};
        }
      });
  int kept = 0;
  for (int i = 0; i < runs.size(); ++i) {
    auto& [warnings, valid, empty] = outcomes[i];
    for (std::string& warning : warnings)
      results.add_warnings(std::move(warning));
    if (empty) continue;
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
  ASSIGN_OR_RETURN(v1::Results results, DetectAndRead(input, options));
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
