#include "core/html/plots/svg.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"

namespace benchwatch::html {
namespace {

// Paths count in ten-thousandths of the drawing.
int Steps(double share) {
  return static_cast<int>(std::lround(std::clamp(share, 0.0, 1.0) * 1e4));
}

std::string Percent(double share) {
  return absl::StrCat(Steps(share) / 100.0, "%");
}

// A path cannot take percentages, so it gets a view that is stretched to fit.
Html StretchedPath(const std::string& path, const std::string& classes) {
  if (path.empty()) return {};
  return Tag("svg",
             {{"viewBox", "0 0 10000 10000"}, {"preserveAspectRatio", "none"}},
             EmptyTag("path", {{"class", classes}, {"d", path}}));
}

}  // namespace

Html Segment(Position from, Position to, const std::string& classes) {
  return EmptyTag("line", {{"class", classes},
                           {"x1", Percent(from.x)},
                           {"y1", Percent(1 - from.y)},
                           {"x2", Percent(to.x)},
                           {"y2", Percent(1 - to.y)}});
}

Html Segments(const std::vector<std::pair<Position, Position>>& ends,
              const std::string& classes) {
  std::string path;
  for (const auto& [from, to] : ends) {
    absl::StrAppend(&path, "M", Steps(from.x), " ", Steps(1 - from.y), " ",
                    Steps(to.x), " ", Steps(1 - to.y));
  }
  return StretchedPath(path, "line " + classes);
}

Html Polyline(const std::vector<Position>& positions,
              const std::string& classes) {
  std::string path;
  for (const Position& position : positions) {
    absl::StrAppend(&path, path.empty() ? "M" : " ", Steps(position.x), " ",
                    Steps(1 - position.y));
  }
  return StretchedPath(path, "line " + classes);
}

Html Dots(const std::vector<Position>& positions, const std::string& classes) {
  std::string path;
  for (const Position& position : positions) {
    absl::StrAppend(&path, "M", Steps(position.x), " ", Steps(1 - position.y),
                    "h.1");
  }
  return StretchedPath(path, "dots " + classes);
}

Html Rectangle(Position from, Position to, const std::string& classes,
               const std::string& title) {
  return Tag("rect",
             {{"class", classes},
              {"x", Percent(from.x)},
              {"y", Percent(1 - from.y)},
              {"width", Percent(to.x - from.x)},
              {"height", Percent(from.y - to.y)}},
             Box("title", "", title));
}

Html Marker(Position position, const std::string& classes,
            const std::string& title, const Html& shapes) {
  return Tag("svg",
             {{"class", classes},
              {"x", Percent(position.x)},
              {"y", Percent(1 - position.y)}},
             {Box("title", "", title), shapes});
}

Html Label(const std::string& text, const std::string& anchor, int x, int y,
           const std::string& classes) {
  return Tag("text",
             {{"class", classes},
              {"x", absl::StrCat(x)},
              {"y", absl::StrCat(y)},
              {"text-anchor", anchor}},
             text);
}

Html Cross() {
  return EmptyTag("path", {{"class", "level"}, {"d", "M-4-4l8 8m0-8l-8 8"}});
}

Html ValueGrid(const Scale& scale) {
  constexpr int kMostLines = 6;
  Html grid;
  for (const auto& [y, label] : scale.Ticks(kMostLines)) {
    grid += {Segment({0, y}, {1, y}, "grid"),
             Marker({0, y}, "faint", "", Label(label, "end", -8, 4))};
  }
  return grid;
}

Html BottomAxis(const std::vector<Tick>& ticks) {
  // The width of one letter, as a fraction of a drawing on a phone.
  constexpr double kShareOfALetter = 0.032;
  Html axis = Segment({0, 0}, {1, 0}, "axis");
  for (size_t i = 0; i < ticks.size(); ++i) {
    const auto& [x, label] = ticks[i];
    const char* anchor = x < 0.05 ? "start" : x > 0.95 ? "end" : "middle";
    const bool minor = i % 2 == 1 && x - ticks[i - 1].position <
                                         kShareOfALetter * label.size();
    axis += Marker({x, 0}, minor ? "faint minor" : "faint", "",
                   {EmptyTag("path", {{"class", "axis"}, {"d", "M0 0v5"}}),
                    Label(label, anchor, 0, 18)});
  }
  return axis;
}

Html Drawing(int width, int height, const std::string& description,
             const Html& shapes) {
  return Tag("svg",
             {{"width", width > 0 ? absl::StrCat(width) : "100%"},
              {"height", absl::StrCat(height)},
              {"role", description.empty() ? "presentation" : "img"},
              {"aria-label", description}},
             shapes);
}

Html Plot(const Html& drawing) { return Box("div", "plot", drawing); }

Html Plot(int height, const std::string& description, const Html& shapes) {
  return Plot(Drawing(0, height, description, shapes));
}

}  // namespace benchwatch::html
