// Finds JSON documents amid other text, and hands them to their formats.
#ifndef CORE_FORMATS_SYNTAX_JSON_FINDER_H_
#define CORE_FORMATS_SYNTAX_JSON_FINDER_H_

#include <memory>
#include <vector>

#include "core/formats/format.h"

namespace benchwatch::formats {

// A document goes to the first of `formats` that matches it.
std::unique_ptr<Reader> MakeJsonFinder(std::vector<const JsonFormat*> formats,
                                       Collector& out);

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_SYNTAX_JSON_FINDER_H_
