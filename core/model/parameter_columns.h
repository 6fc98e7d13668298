// The headings of a long table that tell variants of a benchmark apart.
#ifndef CORE_MODEL_PARAMETER_COLUMNS_H_
#define CORE_MODEL_PARAMETER_COLUMNS_H_

#include <array>

namespace benchwatch::model {

inline constexpr std::array kParameterColumns = {
    "algorithm", "arch",   "backend",        "compiler", "config",   "dataset",
    "engine",    "impl",   "implementation", "input",    "library",  "mode",
    "n",         "os",     "parameters",     "params",   "platform", "size",
    "threads",   "variant"};

}  // namespace benchwatch::model

#endif  // CORE_MODEL_PARAMETER_COLUMNS_H_
