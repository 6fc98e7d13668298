// A project's status as a small picture, for a README.
#ifndef CORE_HTML_BADGE_H_
#define CORE_HTML_BADGE_H_

#include <optional>
#include <string>

namespace benchwatch::html {

// An SVG document. `open_incidents` is unset where the status may not be told.
std::string BadgeSvg(std::optional<int> open_incidents);

}  // namespace benchwatch::html

#endif  // CORE_HTML_BADGE_H_
