#include "clients/trials/pair_filter.h"

#include <algorithm>
#include <iterator>
#include <string>

namespace benchwatch::trials {
namespace {

// A benchmark right at its threshold stays urgent for ever. Every so many pairs
// the others get a turn.
constexpr int kPairsPerFullTurn = 8;

}  // namespace

PairFilter::Filters PairFilter::For(
    int pair, const analysis::OpenBenchmarks& open) const {
  if (gave_up_) return {};
  const bool full_turn = open.urgent.empty() || (!open.has_regression &&
                                                 pair % kPairsPerFullTurn == 0);
  measure::BenchmarkNames wanted = full_turn ? open.all : open.urgent;
  bool any_one_sided = false;
  for (const std::string& name : wanted) {
    const bool on_base = base_.names().contains(name);
    const bool on_head = head_.names().contains(name);
    // The command itself, or a name that the policy gave.
    if (!on_base && !on_head) return {};
    any_one_sided |= on_base != on_head;
  }
  // It may have been renamed, and is then judged against its other name.
  if (any_one_sided) {
    std::ranges::set_symmetric_difference(base_.names(), head_.names(),
                                          std::inserter(wanted, wanted.end()));
  }
  Filters filters = {base_.Only(wanted), head_.Only(wanted)};
  if (filters.base.empty() || filters.head.empty()) return {};
  return filters;
}

bool CanStopEarly(const analysis::OpenBenchmarks& open) {
  return open.has_regression && open.urgent.empty();
}

}  // namespace benchwatch::trials
