#include "core/submit/input_flags.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace benchwatch::submit {

void AddInputFlags(Flags& flags, formats::ReadOptions* options) {
  flags.StartGroup("Reading results");
  flags.AddText("--format NAME",
                absl::StrCat("Instead of detecting it: ",
                             absl::StrJoin(formats::FormatNames(), ", "), "."),
                &options->format);
  flags.AddText("--unit UNIT",
                "The unit of bare numbers, such as s, ms or MB/s.",
                &options->unit);
  flags.AddChoice<v1::Direction>("--better lower|higher",
                                 "Which way bare numbers are better.",
                                 {{"lower", v1::DIRECTION_LOWER_IS_BETTER},
                                  {"higher", v1::DIRECTION_HIGHER_IS_BETTER}},
                                 &options->direction);
  flags.AddText("--pattern REGEX",
                "Read any log, by the named groups name, value and unit.",
                &options->pattern);
  flags.AddText("--start-pattern REGEX",
                "Time a step by the log's own timestamps, from this line...",
                &options->start_pattern);
  flags.AddText("--end-pattern REGEX", "...to this one.",
                &options->end_pattern);
}

}  // namespace benchwatch::submit
