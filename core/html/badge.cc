#include "core/html/badge.h"

#include "absl/strings/str_cat.h"
#include "core/html/markup.h"
#include "core/report/numbers.h"

namespace benchwatch::html {
namespace {

// `textLength` fits the text to this width, whatever the viewer's font.
int WidthOfBadgePart(const std::string& text) {
  return 12 + static_cast<int>(text.size()) * 13 / 2;
}

Html BadgePart(int left, const std::string& text, const char* color) {
  const int width = WidthOfBadgePart(text);
  return {EmptyTag("rect", {{"x", absl::StrCat(left)},
                            {"width", absl::StrCat(width)},
                            {"height", "20"},
                            {"fill", color}}),
          Tag("text",
              {{"x", absl::StrCat(left + 6)},
               {"y", "14"},
               {"fill", "#fff"},
               {"textLength", absl::StrCat(width - 12)}},
              text)};
}

}  // namespace

std::string BadgeSvg(std::optional<int> open_incidents) {
  const std::string label = "benchmarks";
  std::string status = "unknown";
  const char* color = "#6e7781";
  if (open_incidents == 0) {
    status = "no regression";
    color = "#1a7f37";
  } else if (open_incidents) {
    status = report::FormatCount(*open_incidents, "open incident");
    color = "#cf222e";
  }
  const std::string title = absl::StrCat(label, ": ", status);
  const int split = WidthOfBadgePart(label);
  return Tag("svg",
             {{"xmlns", "http://www.w3.org/2000/svg"},
              {"width", absl::StrCat(split + WidthOfBadgePart(status))},
              {"height", "20"},
              {"role", "img"},
              {"aria-label", title},
              {"font-family", "Verdana,DejaVu Sans,sans-serif"},
              {"font-size", "11"}},
             {Tag("title", {}, title), BadgePart(0, label, "#424a53"),
              BadgePart(split, status, color)})
      .markup();
}

}  // namespace benchwatch::html
