// A bisection in words.
#ifndef CLIENTS_CLI_TERMINAL_BISECT_VIEW_H_
#define CLIENTS_CLI_TERMINAL_BISECT_VIEW_H_

#include <string>

#include "benchwatch/v1/bisection.pb.h"
#include "core/report/page.h"

namespace benchwatch::cli {

// "3fa9c1d is bad (11 pairs); 4 candidates left".
std::string DescribeBisectionStep(const v1::BisectionStep& step,
                                  int candidates);

void RenderBisection(const v1::Bisection& bisection, report::Page& page);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_TERMINAL_BISECT_VIEW_H_
