#include "core/survey/axis.h"

#include <algorithm>
#include <map>

#include "absl/strings/strip.h"
#include "core/model/series.h"
#include "core/survey/matrix.h"

namespace benchwatch::survey {
namespace {

bool HasParameter(const model::Runs& runs, const std::string& name) {
  return std::ranges::any_of(runs, [&](const v1::Run& run) {
    return std::ranges::any_of(run.measurements(), [&](const auto& one) {
      return one.parameters().contains(name);
    });
  });
}

std::string EntryOrEmpty(const model::StringMap& map, const std::string& key) {
  const auto found = map.find(key);
  return found == map.end() ? "" : found->second;
}

}  // namespace

Axis::Axis(absl::string_view key, const model::Runs& runs) {
  if (absl::ConsumePrefix(&key, kLabelPrefix)) {
    kind_ = kLabel;
  } else if (absl::ConsumePrefix(&key, kParameterPrefix)) {
    kind_ = kParameter;
  } else if (key == kByBranch || key == kByEnvironment) {
    kind_ = key == kByBranch ? kBranch : kEnvironment;
  } else {
    kind_ = HasParameter(runs, std::string(key)) ? kParameter : kLabel;
  }
  name_ = std::string(key);
  spans_environments_ =
      kind_ == kEnvironment || (kind_ == kLabel && HasOneEnvironmentEach(runs));
}

std::string Axis::ColumnOf(const v1::Run& run) const {
  if (kind_ == kBranch) return run.branch();
  if (kind_ == kEnvironment) return run.environment();
  return kind_ == kLabel ? EntryOrEmpty(run.labels(), name_) : "";
}

std::string Axis::ColumnOf(const v1::Run& run,
                           const v1::Measurement& measurement) const {
  return kind_ == kParameter ? EntryOrEmpty(measurement.parameters(), name_)
                             : ColumnOf(run);
}

v1::MatrixRow Axis::RowOf(const v1::Run& run,
                          const v1::Measurement& measurement) const {
  v1::MatrixRow row;
  model::CopySeriesFields(measurement, &row);
  if (kind_ == kParameter) row.mutable_parameters()->erase(name_);
  if (!spans_environments_) row.set_environment(run.environment());
  return row;
}

bool Axis::HasOneEnvironmentEach(const model::Runs& runs) const {
  std::map<std::string, std::string> environments;
  return std::ranges::all_of(runs, [&](const v1::Run& run) {
    return environments.try_emplace(ColumnOf(run), run.environment())
               .first->second == run.environment();
  });
}

}  // namespace benchwatch::survey
