#include "core/submit/gate_flags.h"

#include <algorithm>

namespace benchwatch::submit {
namespace {

bool FailsGate(const v1::Comparison& comparison) {
  return comparison.verdict() == v1::VERDICT_FAILED ||
         comparison.verdict() == v1::VERDICT_REGRESSION;
}

// Why --strict fails a comparison that is not red; empty if it does not.
std::string StrictFailureReason(const v1::Comparison& comparison) {
  if (comparison.verdict() == v1::VERDICT_SUSPECT) return "a suspect";
  if (comparison.verdict() == v1::VERDICT_INCONCLUSIVE ||
      comparison.verdict() == v1::VERDICT_NOT_COMPARABLE) {
    return "what could not be judged";
  }
  const bool missing =
      std::ranges::any_of(comparison.rows(), [](const auto& row) {
        return row.verdict() == v1::VERDICT_MISSING && !row.auxiliary();
      });
  return missing ? "a missing benchmark" : "";
}

}  // namespace

void GateFlags::AddFlags(Flags& flags) {
  flags.StartGroup("The verdict");
  flags.AddSwitch("--strict",
                  "Also exit 1 on a suspect or missing benchmark, and when "
                  "nothing could be judged.",
                  &strict);
  flags.AddSwitch("--advisory",
                  "Report the same, but exit 0 on a regression or an outage.",
                  &advisory);
  flags.AddSwitch("--all", "List every row.", &all_rows);
}

bool GateFlags::Passes(const v1::Comparison& comparison) const {
  return advisory || (!FailsGate(comparison) && StrictNote(comparison).empty());
}

std::string GateFlags::StrictNote(const v1::Comparison& comparison) const {
  if (!strict || advisory || FailsGate(comparison)) return "";
  const std::string reason = StrictFailureReason(comparison);
  return reason.empty() ? "" : "--strict fails " + reason + ".";
}

}  // namespace benchwatch::submit
