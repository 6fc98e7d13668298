#include "core/report/attribution.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "core/model/metrics.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::report {
namespace {

// A unit is a user's text too, so it keeps only its letters and digits.
std::string FormatAmount(double amount, std::string unit) {
  std::ranges::replace_if(
      unit, [](char c) { return !absl::ascii_isalnum(c); }, ' ');
  return FormatValue(amount, unit);
}

Text DescribeBlame(const v1::Attribution& attribution,
                   const v1::BlamedFunction& function, bool is_first) {
  // From here on a share is taken for the whole, give or take noise.
  constexpr double kAll = 0.995;
  constexpr double kMoreThanAll = 1.2;
  const double share = function.added() / attribution.added();
  const std::string own = FormatAmount(function.added(), attribution.unit());
  const std::string all = FormatAmount(attribution.added(), attribution.unit());
  const bool is_offset = !attribution.whole_run() && share > kMoreThanAll;
  Text sentence;
  if (attribution.whole_run() || is_offset) {
    sentence.Add(absl::StrCat(is_offset ? "" : "Over the whole run, ", own,
                              " more went to "));
  } else {
    sentence.Add(absl::StrCat(share >= kAll ? "All" : FormatShare(share),
                              is_first ? " of the added " + all : "",
                              " is in "));
  }
  sentence.Add(function.name(), kNameTone);
  if (!function.caller().empty()) {
    sentence.Add(", called from ").Add(function.caller(), kNameTone);
  }
  sentence.Add(is_offset ? ", against " + all + " added in all." : ".");
  return sentence;
}

}  // namespace

std::vector<Text> DescribeAttribution(const v1::Attribution& attribution) {
  constexpr size_t kFunctionsShown = 3;
  std::vector<Text> sentences;
  for (const v1::BlamedFunction& function : attribution.functions()) {
    if (sentences.size() == kFunctionsShown) break;
    sentences.push_back(
        DescribeBlame(attribution, function, sentences.empty()));
  }
  if (sentences.empty()) {
    sentences.emplace_back("No function stands out in the profiles.");
  }
  return sentences;
}

std::vector<const v1::Row*> AttributedRows(const v1::Comparison& comparison,
                                           size_t most) {
  std::vector<const v1::Row*> rows;
  // Memory and time have different causes.
  std::set<std::pair<std::string, bool>> shown;
  for (const v1::Row& row : comparison.rows()) {
    if (rows.size() == most) break;
    if (!row.has_attribution()) continue;
    const std::string key = row.attribution().whole_run()
                                ? row.environment()
                                : model::BenchmarkKeyIn(row.environment(), row);
    if (shown.emplace(key, row.attribution().unit() == "B").second)
      rows.push_back(&row);
  }
  return rows;
}

Labeler LabelerOf(const std::vector<const v1::Row*>& rows) {
  Labeler label;
  for (const v1::Row* row : rows) label.Include(*row);
  return label;
}

void RenderAttributions(const v1::Comparison& comparison, Page& page) {
  constexpr size_t kRowsShown = 10;
  const std::vector<const v1::Row*> rows =
      AttributedRows(comparison, kRowsShown);
  if (rows.empty()) return;
  const Labeler label = LabelerOf(rows);
  page.AddGap();
  page.AddLine(Text("Where the time went", Tone::kStrong));
  for (const v1::Row* row : rows) {
    page.AddParagraph(label(*row), 2);
    RenderAttribution(row->attribution(), 4, page);
  }
}

void RenderProfiles(const v1::Run& run, bool all, Page& page) {
  constexpr size_t kListed = 20;
  if (run.profiles().empty()) return;
  Table table{.columns = {{"profile of", Column::kName},
                          {"total", Column::kRight},
                          {"functions", Column::kRight},
                          {"costliest", Column::kName}}};
  for (const v1::Profile& profile : run.profiles()) {
    if (!all && table.rows.size() == kListed) break;
    std::vector<double> costs(profile.functions_size());
    for (int i = 0; i < profile.node_costs_size(); ++i) {
      costs[profile.node_functions(i)] += profile.node_costs(i);
    }
    const auto top = std::ranges::max_element(costs) - costs.begin();
    table.Add(
        {absl::StrCat(profile.benchmark().empty()
                          ? "the whole run"
                          : model::BenchmarkName(profile),
                      profile.of_base() ? ", base" : ""),
         FormatValue(std::reduce(costs.begin(), costs.end()), profile.unit()),
         FormatInteger(profile.functions_size()),
         costs.empty() ? "" : profile.functions(static_cast<int>(top))});
  }
  page.AddGap();
  page.AddTable(table);
  AddRestNotice(run.profiles_size() - table.rows.size(), page);
}

void RenderAttribution(const v1::Attribution& attribution, int indent,
                       Page& page) {
  for (const Text& sentence : DescribeAttribution(attribution)) {
    // A log has no colours to set the names apart.
    Text quoted;
    for (const Text::Span& span : sentence.spans()) {
      const char* quote = span.tone == kNameTone ? "`" : "";
      quoted.Add(absl::StrCat(quote, span.text, quote), span.tone);
    }
    page.AddParagraph(quoted, indent);
  }
}

}  // namespace benchwatch::report
