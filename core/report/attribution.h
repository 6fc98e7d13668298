// The sentences that say where a slowdown's time went.
#ifndef CORE_REPORT_ATTRIBUTION_H_
#define CORE_REPORT_ATTRIBUTION_H_

#include <cstddef>
#include <vector>

#include "benchwatch/v1/comparison.pb.h"
#include "core/report/page.h"
#include "core/report/words.h"

namespace benchwatch::report {

// A sentence for each of the top three functions: "84% of the added 12 ms is in
// Tokenizer::Copy, called from Parse." If there is none, one that says so. The
// functions' names have kNameTone; the other words need no escaping.
std::vector<Text> DescribeAttribution(const v1::Attribution& attribution);
inline constexpr Tone kNameTone = Tone::kAccent;

// The rows whose attributions a report shows, in order: one for each
// benchmark's time and one for its memory. Of those that share a whole run's
// profile, only the first.
std::vector<const v1::Row*> AttributedRows(const v1::Comparison& comparison,
                                           size_t most);

// Tells those rows apart.
Labeler LabelerOf(const std::vector<const v1::Row*>& rows);

// The section "Where the time went". Adds nothing if no row has an attribution.
void RenderAttributions(const v1::Comparison& comparison, Page& page);

// A table of the run's profiles, each with its costliest function.
void RenderProfiles(const v1::Run& run, bool all, Page& page);

// The sentences alone.
void RenderAttribution(const v1::Attribution& attribution, int indent,
                       Page& page);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_ATTRIBUTION_H_
