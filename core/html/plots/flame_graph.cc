#include "core/html/plots/flame_graph.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/html/layout.h"
#include "core/report/attribution.h"
#include "core/report/numbers.h"
#include "core/report/words.h"

namespace benchwatch::html {
namespace {

// "up3" for a frame that holds most of what was added, down to "up1", and the
// same with "down". Growth that led to no named function is not coloured, as it
// cannot be told from noise.
std::string FlameShade(const v1::FlameFrame& frame, double added,
                       bool leads_to_blame) {
  const double share = (frame.head() - frame.base()) / added;
  const double size = std::abs(share);
  if (size < 0.05 || (share > 0 && !leads_to_blame)) return "";
  if (share < 0 && frame.head() > 0.8 * frame.base()) return "";
  const int level = size < 0.2 ? 1 : size < 0.5 ? 2 : 3;
  return absl::StrCat(share > 0 ? "up" : "down", level);
}

class FlameGraphPlotter {
 public:
  explicit FlameGraphPlotter(const v1::Attribution& attribution)
      : attribution_(attribution), frames_(attribution.frames()) {
    for (const v1::FlameFrame& frame : frames_) {
      if (frame.depth() == 0) total_ += frame.head();
      rows_ = std::max(rows_, frame.depth() + 1);
    }
  }

  Html Plot() {
    PlotCallees(/*depth=*/0, /*left=*/0);
    // The last row is for the details of the box that has the focus.
    return Tag("svg",
               {{"class", "flame"},
                {"width", "100%"},
                {"height", absl::StrCat((rows_ + 1) * kRowHeight)},
                {"role", "img"},
                {"aria-label", "Differential flame graph"}},
               boxes_);
  }

 private:
  static constexpr int kRowHeight = 20;

  // Plots the next frames at `depth`. Returns whether a named function is among
  // them or below them.
  bool PlotCallees(int depth, double left) {
    bool any_blamed = false;
    while (next_ < frames_.size() && frames_[next_].depth() == depth) {
      const v1::FlameFrame& frame = frames_[next_++];
      const bool blamed =
          PlotCallees(depth + 1, left) ||
          std::ranges::count(attribution_.functions(), frame.name(),
                             &v1::BlamedFunction::name) > 0;
      PlotFrame(frame, left, blamed);
      left += frame.head();
      any_blamed |= blamed;
    }
    return any_blamed;
  }

  void PlotFrame(const v1::FlameFrame& frame, double left, bool blamed) {
    const auto percent = [this](double cost) {
      return absl::StrFormat("%.2f%%", 100 * cost / total_);
    };
    const std::string shade =
        attribution_.functions().empty()
            ? ""
            : FlameShade(frame, attribution_.added(), blamed);
    const std::string details = DescribeFrame(frame);
    // An inner svg cuts the label off at the box's edge, at any page width.
    const Html box =
        Tag("svg",
            {{"x", percent(left)},
             {"y", absl::StrCat(frame.depth() * kRowHeight)},
             {"width", percent(frame.head())},
             {"height", absl::StrCat(kRowHeight)}},
            {EmptyTag("rect", {{"width", "100%"}, {"height", "100%"}}),
             Tag("text", {{"x", "5"}, {"y", "14"}}, frame.name())});
    boxes_ += Tag(
        "g", {{"class", shade}, {"tabindex", "-1"}},
        {Tag("title", {}, details), box,
         Tag("text", {{"y", absl::StrCat(rows_ * kRowHeight + 16)}}, details)});
  }

  std::string DescribeFrame(const v1::FlameFrame& frame) const {
    const std::string& unit = attribution_.unit();
    return absl::StrCat(report::FormatValue(frame.base(), unit), " → ",
                        report::FormatValue(frame.head(), unit), " in ",
                        frame.name());
  }

  const v1::Attribution& attribution_;
  const google::protobuf::RepeatedPtrField<v1::FlameFrame>& frames_;
  double total_ = 0;
  int rows_ = 0;
  // The next frame to plot.
  int next_ = 0;
  Html boxes_;
};

Html AttributionCard(const report::Text& name,
                     const v1::Attribution& attribution) {
  Html sentences;
  for (const report::Text& sentence :
       report::DescribeAttribution(attribution)) {
    Html words;
    for (const report::Text::Span& span : sentence.spans()) {
      words += span.tone == report::kNameTone ? Box("code", "strong", span.text)
                                              : Html(span.text);
    }
    sentences += Box("p", "", words);
  }
  return Card(name, {}, {sentences, PlotFlameGraph(attribution)});
}

Html AttributionCards(const Html& cards) {
  if (cards.empty()) return {};
  return Section(
      "Where the time went",
      {cards,
       Remark("Each function is below its caller, and as wide as its cost "
              "after the change. Red grew, blue shrank, and grey did not "
              "clearly change. Point at a box, or tap it, for its name and "
              "its cost before and after.")});
}

}  // namespace

Html PlotFlameGraph(const v1::Attribution& attribution) {
  if (attribution.frames().empty()) return {};
  return Box("figure", "", FlameGraphPlotter(attribution).Plot());
}

Html AttributionSection(const v1::Comparison& comparison) {
  constexpr size_t kMostGraphs = 6;
  const std::vector<const v1::Row*> rows =
      report::AttributedRows(comparison, kMostGraphs);
  const report::Labeler label = report::LabelerOf(rows);
  Html cards;
  for (const v1::Row* row : rows) {
    cards += AttributionCard(label(*row), row->attribution());
  }
  return AttributionCards(cards);
}

Html AttributionSection(const v1::Incident& incident) {
  const report::Labeler label(incident.findings());
  Html cards;
  for (const v1::Finding& finding : incident.findings()) {
    if (!finding.has_attribution()) continue;
    cards += AttributionCard(
        label(finding).Add(
            absl::StrCat(
                " from ", report::ShortRevision(finding.last_good_commit()),
                " to ", report::ShortRevision(finding.first_bad_commit())),
            report::Tone::kFaint),
        finding.attribution());
  }
  return AttributionCards(cards);
}

}  // namespace benchwatch::html
