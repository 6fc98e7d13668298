#include "core/model/normal_names.h"

#include <algorithm>
#include <string>

#include "core/model/series.h"
#include "core/model/unicode.h"

namespace benchwatch::model {
namespace {

template <typename Named>
void ComposeNames(Named& named) {
  if (!IsNfc(named.suite())) named.set_suite(ToNfc(named.suite()));
  if (!IsNfc(named.benchmark())) named.set_benchmark(ToNfc(named.benchmark()));
  if (!IsNfc(named.metric())) named.set_metric(ToNfc(named.metric()));
  if (!IsNfc(named.unit())) named.set_unit(ToNfc(named.unit()));
  if (std::ranges::all_of(named.parameters(), [](const auto& parameter) {
        return IsNfc(parameter.first) && IsNfc(parameter.second);
      })) {
    return;
  }
  StringMap composed;
  for (const auto& [key, value] : SortedEntries(named.parameters())) {
    composed[ToNfc(std::string(key))] = ToNfc(std::string(value));
  }
  named.mutable_parameters()->swap(composed);
}

}  // namespace

void NormalizeNames(v1::Series* series) { ComposeNames(*series); }

void NormalizeNames(v1::Run* run) {
  for (v1::Measurement& measurement : *run->mutable_measurements()) {
    ComposeNames(measurement);
  }
}

}  // namespace benchwatch::model
