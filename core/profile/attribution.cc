#include "core/profile/attribution.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "core/model/metrics.h"
#include "core/model/units.h"
#include "core/profile/growth.h"
#include "core/profile/names.h"

namespace benchwatch::profile {
namespace {

using ProfileList = std::vector<const v1::Profile*>;

constexpr int kMaxBlamed = 5;
// A function is named if it holds this share of what was added.
constexpr double kLeastShare = 0.05;

bool IsRate(const v1::Row& row) {
  return row.direction() == v1::DIRECTION_HIGHER_IS_BETTER;
}

bool IsEventCount(const v1::Row& row) {
  return model::CountsCost(row.metric()) || model::CountsCost(row.unit());
}

// Whether the row's values are themselves in the unit of a profile.
bool IsInUnit(const v1::Row& row, const std::string& unit) {
  return row.unit() == unit ||
         (IsEventCount(row) && (absl::StrContains(row.metric(), unit) ||
                                absl::StrContains(row.unit(), unit)));
}

// How well profiles in `unit` explain the row. 0 if they say nothing about it,
// as a profile of time says nothing about memory.
int Suitability(const v1::Row& row, const std::string& unit) {
  const model::Resource resource = model::ResourceOf(row);
  if (unit == "B" || resource == model::Resource::kAllocations ||
      resource == model::Resource::kPeakMemory) {
    return unit == row.unit() && resource != model::Resource::kNone ? 1 : 0;
  }
  if (IsInUnit(row, unit)) return 3;
  if (row.unit() != "s" && !IsRate(row) && !IsEventCount(row)) return 0;
  return unit == "s" || unit == "samples" ? 2 : 1;
}

// Leaves on both sides those of the benchmark with this key, in the most
// suitable unit that both have. False if there is none.
bool Choose(const v1::Row& row, const std::string& key, ProfileList& base,
            ProfileList& head) {
  ProfileList sides[] = {base, head};
  for (ProfileList& side : sides) {
    std::erase_if(side, [&](const v1::Profile* profile) {
      return model::BenchmarkKey(*profile) != key;
    });
  }
  std::string unit;
  int best = 0;
  for (const v1::Profile* profile : sides[1]) {
    const int suitability = Suitability(row, profile->unit());
    if (suitability > best &&
        std::ranges::count(sides[0], profile->unit(), &v1::Profile::unit) > 0) {
      best = suitability;
      unit = profile->unit();
    }
  }
  if (best == 0) return false;
  for (ProfileList& side : sides) {
    std::erase_if(side, [&](const v1::Profile* profile) {
      return profile->unit() != unit;
    });
  }
  base = std::move(sides[0]);
  head = std::move(sides[1]);
  return true;
}

// How two profiles become amounts of one unit.
struct Scaling {
  // The functions that may be named.
  std::vector<int> candidates;
  // Brings the head's costs to the base's scale.
  double head_scale = 1;
  // What was added, on that scale.
  double added = 0;
  // Takes both to the unit.
  double unit_scale = 1;
  std::string unit;
};

// For exact counts, the factor by which the base did more work than the head,
// if that is known.
std::optional<double> KnownHeadScale(const v1::Row& row,
                                     const Difference& difference,
                                     const std::string& unit) {
  constexpr double kSameTotal = 0.02;
  const Costs& base = difference.base();
  const Costs& head = difference.head();
  if (base.period > 0 || head.period > 0) return std::nullopt;
  if (base.operations > 0 && head.operations > 0) {
    return base.operations / head.operations;
  }
  if (IsInUnit(row, unit) &&
      std::abs(base.total / row.base().value() - 1) < kSameTotal &&
      std::abs(head.total / row.head().value() - 1) < kSameTotal) {
    return 1;
  }
  return std::nullopt;
}

Scaling ScaleCounts(Difference& difference, double head_scale,
                    const std::string& unit) {
  difference.FollowMovedCode(head_scale);
  const Costs& base = difference.base();
  Scaling scaling{.head_scale = head_scale,
                  .added = difference.head().total * head_scale - base.total,
                  .unit_scale = base.operations > 0 ? 1 / base.operations : 1,
                  .unit = unit};
  for (int i = 0; i < std::ssize(base.of_function); ++i) {
    scaling.candidates.push_back(i);
  }
  return scaling;
}

// The row's values say nothing of a profile that holds other benchmarks too.
Scaling ScaleWholeRun(Difference& difference, const std::string& unit) {
  const Costs& base = difference.base();
  const Costs& head = difference.head();
  difference.FollowMovedCode(base.total / head.total);
  Growth growth = FindGrowth(base, head);
  return {.candidates = std::move(growth.functions),
          .head_scale = growth.head_scale,
          .added = head.total * growth.head_scale - base.total,
          .unit = unit};
}

Scaling ScaleToRow(Difference& difference, const v1::Row& row, double slowdown,
                   const std::string& unit) {
  const Costs& base = difference.base();
  const Costs& head = difference.head();
  const double measured = base.total * (1 + slowdown) / head.total;
  difference.FollowMovedCode(measured);
  Growth growth = FindGrowth(base, head);
  // No machine changes these, so a function that is nearly all of the profile
  // needs no others to be held against.
  if (growth.functions.empty() && IsInUnit(row, unit) &&
      (unit == "B" || unit == "instructions")) {
    constexpr double kNearlyAll = 0.9;
    const auto top = std::ranges::max_element(head.of_function);
    if (*top >= kNearlyAll * head.total) {
      growth = {{static_cast<int>(top - head.of_function.begin())}, measured};
    }
  }
  // The measured scale overstates a function where some of the added time is
  // waiting. The other functions' scale does where one of them got faster.
  Scaling scaling{.candidates = std::move(growth.functions),
                  .head_scale = std::min(measured, growth.head_scale),
                  .added = base.total * slowdown,
                  .unit_scale = base.operations > 0 ? 1 / base.operations : 1,
                  .unit = unit};
  if (row.unit() == "1/s") {
    scaling.unit_scale = 1 / row.base().value() / base.total;
    scaling.unit = "s";
  } else if (!IsRate(row)) {
    scaling.unit_scale = row.base().value() / base.total;
    if (!IsInUnit(row, unit)) scaling.unit = row.unit();
  }
  return scaling;
}

// Names the candidates that added at least `least`, on the base's scale.
void Blame(const Difference& difference, Scaling scaling, double least,
           v1::Attribution& attribution) {
  const auto added_by = [&](int function) {
    return difference.head().of_function[function] * scaling.head_scale -
           difference.base().of_function[function];
  };
  std::ranges::stable_sort(scaling.candidates, std::ranges::greater(),
                           added_by);
  for (const int function : scaling.candidates) {
    if (added_by(function) < least) break;
    if (IsPlaceholder(difference.name(function))) continue;
    v1::BlamedFunction& blamed = *attribution.add_functions();
    blamed.set_name(difference.name(function));
    blamed.set_caller(difference.CallerOfGrowth(function, scaling.head_scale));
    blamed.set_added(added_by(function) * scaling.unit_scale);
    if (attribution.functions_size() == kMaxBlamed) break;
  }
}

}  // namespace

std::optional<v1::Attribution> Attribute(const v1::Row& row, Profiles base,
                                         Profiles head,
                                         const AttributionOptions& options) {
  const double before = row.base().value();
  const double after = row.head().value();
  if (before <= 0 || after <= 0) return std::nullopt;
  const double slowdown = (IsRate(row) ? before / after : after / before) - 1;
  if (slowdown <= 0 || !std::isfinite(slowdown)) return std::nullopt;

  ProfileList bases(base.begin(), base.end());
  ProfileList heads(head.begin(), head.end());
  const bool own = Choose(row, model::BenchmarkKey(row), bases, heads);
  if (!own && !Choose(row, model::BenchmarkKey(v1::Profile()), bases, heads)) {
    return std::nullopt;
  }
  const std::string& unit = heads.front()->unit();
  Difference difference(bases, heads);
  if (difference.base().total == 0 || difference.head().total == 0) {
    return std::nullopt;
  }
  v1::Attribution attribution;
  attribution.set_whole_run(!own && !options.only_benchmark &&
                            !difference.FocusOn(row.benchmark()));

  const std::optional<double> known = KnownHeadScale(row, difference, unit);
  const Scaling scaling = known ? ScaleCounts(difference, *known, unit)
                          : attribution.whole_run()
                              ? ScaleWholeRun(difference, unit)
                              : ScaleToRow(difference, row, slowdown, unit);
  attribution.set_unit(scaling.unit);
  attribution.set_added(scaling.added * scaling.unit_scale);
  if (!std::isfinite(attribution.added())) return std::nullopt;
  if (scaling.added > 0) {
    // A few more instructions do not explain a much longer time.
    const double expected = difference.base().total * slowdown *
                            (attribution.whole_run() ? kLeastShare : 1);
    Blame(difference, scaling, kLeastShare * std::max(scaling.added, expected),
          attribution);
  }
  if (options.with_frames) {
    difference.AddFrames(scaling.head_scale, scaling.unit_scale, attribution);
  }
  return attribution;
}

bool WantsAttribution(const v1::Row& row) {
  return row.verdict() == v1::VERDICT_REGRESSION ||
         row.verdict() == v1::VERDICT_SUSPECT || row.accepted();
}

bool IsOneBenchmark(const google::protobuf::RepeatedPtrField<v1::Row>& rows) {
  return std::ranges::all_of(rows, [&rows](const v1::Row& row) {
    return model::BenchmarkKey(row) == model::BenchmarkKey(rows[0]);
  });
}

void AttributePaired(const v1::Run& run, v1::Comparison& comparison) {
  ProfileList base;
  ProfileList head;
  for (const v1::Profile& profile : run.profiles()) {
    (profile.of_base() ? base : head).push_back(&profile);
  }
  const AttributionOptions options{.only_benchmark =
                                       IsOneBenchmark(comparison.rows())};
  for (v1::Row& row : *comparison.mutable_rows()) {
    if (!WantsAttribution(row)) continue;
    if (auto attribution = Attribute(row, base, head, options)) {
      *row.mutable_attribution() = *std::move(attribution);
    }
  }
}

}  // namespace benchwatch::profile
