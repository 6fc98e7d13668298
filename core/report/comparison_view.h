// What a comparison says, before it is laid out as text or as Markdown.
#ifndef CORE_REPORT_COMPARISON_VIEW_H_
#define CORE_REPORT_COMPARISON_VIEW_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "benchwatch/v1/comparison.pb.h"
#include "core/report/page.h"

namespace benchwatch::report {

// The columns of a ComparisonView's tables.
enum ComparisonCell {
  kVerdictCell,
  kNameCell,
  kBaseCell,
  kHeadCell,
  kChangeCell,
  kIntervalCell,
  kDetectsCell,
  kTrendCell,
  kFootnoteCell,
};

struct ComparisonView {
  // The verdict, and how many rows led to it.
  Text headline;
  // What was compared with what.
  std::string context;
  // The rows worth reading, worst first, and then the others.
  Table rows;
  Table folded_rows;
  // What each row of those shows, in the comparison; null for a suite row.
  std::vector<const v1::Row*> sources;
  std::vector<const v1::Row*> folded_sources;
  // The others in words, "140 unchanged and 2 new"; empty if there are none.
  std::string folded;
  // The rows' explanations, which they point to by number: "[1] ...". Those of
  // the folded rows are kept apart.
  std::vector<std::string> footnotes;
  std::vector<std::string> folded_footnotes;
  // What to rerun, and the limits of the report.
  std::vector<Text> notes;
};

// With `fold`, a long report keeps only its first rows of each verdict. Of the
// others, those past `most_folded_rows` are only in `folded_sources`.
ComparisonView ViewComparison(const v1::Comparison& comparison, bool fold,
                              size_t most_folded_rows = SIZE_MAX);

// The comparison for a terminal. `all` lists every row.
void RenderComparison(const v1::Comparison& comparison, bool all, Page& page);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_COMPARISON_VIEW_H_
