#include "core/report/attribution.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/model/metrics.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::report {
namespace {

// A unit is a user's text too, so only its letters are kept.
std::string FormatAmount(double amount, std::string unit) {
  std::erase_if(unit, [](char c) { return !absl::ascii_isalpha(c); });
  return FormatValue(amount, unit);
}

}  // namespace

std::vector<std::string> DescribeAttribution(const v1::Attribution& attribution,
                                             CodeStyle code) {
  constexpr size_t kFunctionsShown = 3;
  // From here on a share is taken for the whole, give or take noise.
  constexpr double kAll = 0.995;
  constexpr double kMoreThanAll = 1.1;
  if (attribution.functions().empty()) {
    return {"No function stands out in the profiles."};
  }
  const std::string total =
      FormatAmount(attribution.added(), attribution.unit());
  std::vector<std::string> sentences;
  for (const v1::BlamedFunction& function : attribution.functions()) {
    const double share = function.added() / attribution.added();
    const std::string own = FormatAmount(function.added(), attribution.unit());
    const std::string place = absl::StrCat(
        code(function.name()),
        function.caller().empty() ? ""
                                  : ", called from " + code(function.caller()));
    if (attribution.whole_run()) {
      sentences.push_back(absl::StrCat("Over the whole run, ", own,
                                       " more went to ", place, "."));
    } else if (share > kMoreThanAll) {
      sentences.push_back(absl::StrCat(own, " more went to ", place,
                                       "; other code won some of that back."));
    } else {
      sentences.push_back(
          absl::StrCat(share >= kAll ? "All" : FormatShare(share),
                       sentences.empty() ? " of the added " + total : "",
                       " is in ", place, "."));
    }
    if (sentences.size() == kFunctionsShown) break;
  }
  return sentences;
}

std::vector<const v1::Row*> AttributedRows(const v1::Comparison& comparison,
                                           size_t most) {
  std::vector<const v1::Row*> rows;
  std::set<std::string> shown;
  for (const v1::Row& row : comparison.rows()) {
    if (rows.size() == most) break;
    if (!row.has_attribution()) continue;
    const std::string key = row.attribution().whole_run()
                                ? row.environment()
                                : model::BenchmarkKeyIn(row.environment(), row);
    if (shown.insert(key).second) rows.push_back(&row);
  }
  return rows;
}

void RenderAttributions(const v1::Comparison& comparison, Page& page) {
  constexpr size_t kRowsShown = 10;
  const std::vector<const v1::Row*> rows =
      AttributedRows(comparison, kRowsShown);
  if (rows.empty()) return;
  Labeler label;
  for (const v1::Row* row : rows) label.Include(*row);
  page.AddGap();
  page.AddLine(Text("Where the time went", Tone::kStrong));
  for (const v1::Row* row : rows) {
    page.AddParagraph(label(*row), 2);
    RenderAttribution(row->attribution(), 4, page);
  }
}

void RenderAttribution(const v1::Attribution& attribution, int indent,
                       Page& page) {
  for (const std::string& sentence :
       DescribeAttribution(attribution, [](absl::string_view name) {
         return absl::StrCat("`", name, "`");
       })) {
    page.AddParagraph(sentence, indent);
  }
}

}  // namespace benchwatch::report
