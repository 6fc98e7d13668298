#include "core/html/plots/overlay.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"

namespace benchwatch::html {
namespace {

// One commit on the shared axis.
struct AlignedColumn {
  const v1::Point* first;
  // For each series its point, or null.
  std::vector<const v1::Point*> points;
};

// Merges `series`, as the `nth` of `count`, into `columns`.
std::vector<AlignedColumn> MergeColumns(std::vector<AlignedColumn> columns,
                                        const v1::Series& series, size_t nth,
                                        size_t count) {
  // How often each commit is still to come on each side.
  absl::flat_hash_map<absl::string_view, int> in_columns;
  absl::flat_hash_map<absl::string_view, int> in_series;
  for (const AlignedColumn& column : columns)
    ++in_columns[column.first->commit()];
  for (const v1::Point& point : series.points()) ++in_series[point.commit()];

  std::vector<AlignedColumn> merged;
  auto column = columns.begin();
  const auto take_column = [&] {
    --in_columns[column->first->commit()];
    merged.push_back(std::move(*column++));
  };
  for (const v1::Point& point : series.points()) {
    const bool shared = in_columns[point.commit()] > 0;
    while (column != columns.end() &&
           column->first->commit() != point.commit() &&
           (shared ||
            (in_series[column->first->commit()] == 0 &&
             column->first->time().seconds() <= point.time().seconds()))) {
      take_column();
    }
    if (shared) {
      take_column();
    } else {
      merged.push_back({&point, std::vector<const v1::Point*>(count)});
    }
    merged.back().points[nth] = &point;
    --in_series[point.commit()];
  }
  while (column != columns.end()) take_column();
  return merged;
}

bool IsSameRuns(const v1::Point* own, const v1::Point& point) {
  return own != nullptr && !point.run_ids().empty() &&
         std::ranges::equal(own->run_ids(), point.run_ids());
}

}  // namespace

void AlignOverlays(v1::Series& series, std::vector<Overlay>& overlays) {
  if (overlays.empty()) return;
  std::vector<v1::Series*> all = {&series};
  for (Overlay& overlay : overlays) all.push_back(&overlay.series);
  std::vector<AlignedColumn> columns;
  for (size_t n = 0; n < all.size(); ++n)
    columns = MergeColumns(std::move(columns), *all[n], n, all.size());

  std::vector<google::protobuf::RepeatedPtrField<v1::Point>> lists(all.size());
  for (const AlignedColumn& column : columns) {
    for (size_t n = 0; n < all.size(); ++n) {
      const v1::Point* own = column.points[n];
      v1::Point& point = *lists[n].Add();
      if (own != nullptr && (n == 0 || !IsSameRuns(column.points[0], *own))) {
        point = *own;
        continue;
      }
      point.set_commit(column.first->commit());
      if (column.first->has_time())
        *point.mutable_time() = column.first->time();
    }
  }
  for (size_t n = 0; n < all.size(); ++n)
    all[n]->mutable_points()->Swap(&lists[n]);
}

}  // namespace benchwatch::html
