#include "core/secrets/runs.h"

#include <algorithm>
#include <string>

#include "core/model/text.h"
#include "core/model/validate.h"

namespace benchwatch::secrets {
namespace {

// A mask can be longer than its secret, and can cut through a character.
// Neither may make a valid run invalid.
void ReplaceText(std::string& text, const std::string& masked, size_t limit) {
  if (masked == text) return;
  text = model::ToStorableText(masked, std::max(limit, text.size()));
}

}  // namespace

void MaskTrial(const Masker& masker, v1::Trial& trial) {
  if (trial.output().empty()) return;
  ReplaceText(*trial.mutable_output(), masker.MaskOutput(trial.output()),
              model::kMaxOutputBytes);
}

void MaskRun(const Masker& masker, v1::Run& run) {
  const auto mask_name = [&masker](std::string& name) {
    ReplaceText(name, masker.MaskName(name), model::kMaxNameBytes);
  };
  mask_name(*run.mutable_job());
  for (auto& [key, value] : *run.mutable_labels()) mask_name(value);
  for (auto& [key, value] : *run.mutable_variables()) mask_name(value);
  for (auto& [key, link] : *run.mutable_links()) mask_name(link);
  const auto mask_benchmark = [&mask_name](auto& named) {
    if (!named.suite().empty()) mask_name(*named.mutable_suite());
    mask_name(*named.mutable_benchmark());
    for (auto& [key, value] : *named.mutable_parameters()) mask_name(value);
  };
  for (v1::Profile& profile : *run.mutable_profiles()) {
    mask_benchmark(profile);
    for (std::string& name : *profile.mutable_functions()) mask_name(name);
  }
  for (v1::Measurement& measurement : *run.mutable_measurements()) {
    mask_benchmark(measurement);
    for (v1::Trial& trial : *measurement.mutable_trials()) {
      MaskTrial(masker, trial);
    }
    for (v1::Trial& trial : *measurement.mutable_base_trials()) {
      MaskTrial(masker, trial);
    }
  }
}

}  // namespace benchwatch::secrets
