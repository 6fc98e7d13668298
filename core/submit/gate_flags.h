// Which verdicts fail a CI job.
#ifndef CORE_SUBMIT_GATE_FLAGS_H_
#define CORE_SUBMIT_GATE_FLAGS_H_

#include <string>

#include "benchwatch/v1/comparison.pb.h"
#include "core/flags/flags.h"

namespace benchwatch::submit {

struct GateFlags {
  // --strict, --advisory and --all.
  void AddFlags(Flags& flags);

  bool Passes(const v1::Comparison& comparison) const;
  // A sentence that says why, if only --strict fails the comparison.
  std::string StrictNote(const v1::Comparison& comparison) const;

  bool strict = false;
  bool advisory = false;
  bool all_rows = false;
};

}  // namespace benchwatch::submit

#endif  // CORE_SUBMIT_GATE_FLAGS_H_
