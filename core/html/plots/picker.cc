#include "core/html/plots/picker.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "core/model/digest.h"

namespace benchwatch::html {
namespace {

// The pages' security policy allows no style attribute, so the style sheet has
// a class for each percent, and for each further tenth of one.
std::string HeightClass(double y) {
  return absl::StrCat("y", std::lround(100 * (1 - std::clamp(y, 0.0, 1.0))));
}

std::string PlaceClasses(Position position) {
  const auto tenths = std::lround(1000 * std::clamp(position.x, 0.0, 1.0));
  return absl::StrCat("x", tenths / 10, " t", tenths % 10, " ",
                      HeightClass(position.y));
}

// The name that ties a plot's buttons together. Only plots that look the same
// and read the same share one.
std::string GroupName(const Html& drawing, const Html& readout) {
  return model::Digest()
      .AddText(drawing.markup())
      .AddText(readout.markup())
      .Finish()
      .substr(0, 6);
}

Html PickerButton(const std::string& group, const std::string& classes,
                  bool checked, const Html& readout) {
  return Tag("label", {{"class", classes}},
             {EmptyTag("input", {{"type", "radio"},
                                 {"name", group},
                                 {"checked", checked ? "checked" : ""}}),
              readout});
}

}  // namespace

Html Readout(const std::string& address, const Html& words) {
  return address.empty() ? Tag("span", {}, words) : Link(address, words);
}

Html PickColumns(const Html& drawing, const std::vector<PickedColumn>& columns,
                 size_t chosen) {
  const std::string group = GroupName(drawing, columns[chosen].readout);
  Html buttons;
  for (size_t i = 0; i < columns.size(); ++i) {
    const PickedColumn& column = columns[i];
    buttons += PickerButton(
        group,
        column.y ? HeightClass(*column.y) + (column.lone ? " lone" : "") : "",
        i == chosen, column.readout);
  }
  return Box("div", "picked", {drawing, Box("div", "picker columns", buttons)});
}

Html PickDots(const Html& drawing, const std::vector<PickedDot>& dots) {
  if (dots.empty()) return drawing;
  const std::string group = GroupName(drawing, dots.front().readout);
  Html buttons;
  for (const PickedDot& dot : dots) {
    buttons += PickerButton(group, PlaceClasses(dot.position),
                            /*checked=*/false, dot.readout);
  }
  return Box("div", "picked", {drawing, Box("div", "picker spots", buttons)});
}

}  // namespace benchwatch::html
