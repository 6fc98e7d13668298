// The parts that runs spent their time on, each counted once.
#ifndef CORE_SURVEY_ITEMS_H_
#define CORE_SURVEY_ITEMS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "benchwatch/v1/run.pb.h"
#include "core/model/history.h"
#include "core/survey/filter.h"

namespace benchwatch::survey {

// One series over all shards and reruns.
struct Item {
  // A failure that tells no time is not a zero.
  bool has_value() const { return value != 0 || !(failed || timed_out); }

  // One of its measurements, which names it. Not owned.
  const v1::Measurement* series = nullptr;
  // The median of its trials. A time that adds up is at least the limit of one
  // that timed out.
  double value = 0;
  bool failed = false;
  bool timed_out = false;
};

// Its items are all of one kind, so that they can be ranked together.
struct Inventory {
  bool adds_up() const { return why_no_sum.empty(); }

  // Empty if the items have several.
  std::string metric;
  std::string unit;
  // As WhyNoSum gives it.
  absl::string_view why_no_sum;
  bool higher_is_better = false;
  // In SeriesKey order.
  std::vector<Item> items;
  // Totals that contain the items, such as the time of a suite or of the whole
  // command. None if the filter leaves only some items.
  std::vector<Item> wholes;
  // How long those say that everything took.
  double whole_time = 0;
  // If not 0, the items contain each other, as a profile's inclusive times do,
  // and this is their total.
  double nested_total = 0;
  // What was left out.
  std::vector<std::string> notes;
};

// `runs` must be normalised, and outlive the answer.
absl::StatusOr<Inventory> TakeInventory(const model::Runs& runs,
                                        const Filter& filter);

}  // namespace benchwatch::survey

#endif  // CORE_SURVEY_ITEMS_H_
