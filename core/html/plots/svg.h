// Shapes for drawings that fill any width with no script. Positions are
// fractions of the drawing, so its text and its marks keep their size on a
// phone.
#ifndef CORE_HTML_PLOTS_SVG_H_
#define CORE_HTML_PLOTS_SVG_H_

#include <string>
#include <utility>
#include <vector>

#include "core/html/markup.h"
#include "core/html/plots/scale.h"

namespace benchwatch::html {

// From 0 to 1, rightwards and upwards. What lies outside is drawn at the edge.
struct Position {
  double x;
  double y;
};

Html Segment(Position from, Position to, const std::string& classes);
Html Segments(const std::vector<std::pair<Position, Position>>& ends,
              const std::string& classes);
Html Polyline(const std::vector<Position>& positions,
              const std::string& classes);
Html Dots(const std::vector<Position>& positions, const std::string& classes);

// `from` is its upper left corner. `title` is its tooltip.
Html Rectangle(Position from, Position to, const std::string& classes,
               const std::string& title = "");

// Puts `shapes`, which are measured in pixels from 0,0, at `position`.
Html Marker(Position position, const std::string& classes,
            const std::string& title, const Html& shapes);

// For Marker: text whose "start", "middle" or "end" is at x,y.
Html Label(const std::string& text, const std::string& anchor, int x, int y,
           const std::string& classes = "");

// For Marker: the mark of a failure.
Html Cross();

// Lines across the drawing, labelled to its left.
Html ValueGrid(const Scale& scale);

// Labels below the drawing. Where they would crowd, every other one is hidden.
Html BottomAxis(const std::vector<Tick>& ticks);

// `description` stands for it in a screen reader. A `width` of 0 takes the
// full width.
Html Drawing(int width, int height, const std::string& description,
             const Html& shapes);

// A drawing, or a picker, with room around it for a ValueGrid and a BottomAxis.
Html Plot(const Html& drawing);
Html Plot(int height, const std::string& description, const Html& shapes);

}  // namespace benchwatch::html

#endif  // CORE_HTML_PLOTS_SVG_H_
