#include "core/query/id_set.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

namespace benchwatch::query {
namespace {

// The ids for which `keep(in a, in b)` holds.
template <typename Keep>
IdSet CombineRanges(const IdSet& a, const IdSet& b, Keep keep) {
  const auto bound_at = [](const IdSet& set, size_t index) {
    return index < set.bounds().size() ? set.bounds()[index]
                                       : std::numeric_limits<int64_t>::max();
  };
  std::vector<int64_t> bounds;
  // An id is in a set if an odd number of its bounds have been passed.
  for (size_t i = 0, j = 0; i < a.bounds().size() || j < b.bounds().size();) {
    const int64_t id = std::min(bound_at(a, i), bound_at(b, j));
    if (bound_at(a, i) == id) ++i;
    if (bound_at(b, j) == id) ++j;
    if (keep(i % 2 == 1, j % 2 == 1) != (bounds.size() % 2 == 1)) {
      bounds.push_back(id);
    }
  }
  return IdSet::FromBounds(std::move(bounds));
}

}  // namespace

bool AreBoundsWithin(absl::Span<const int64_t> bounds, int64_t begin,
                     int64_t end) {
  return bounds.size() % 2 == 0 && std::ranges::is_sorted(bounds) &&
         (bounds.empty() || (bounds.front() >= begin && bounds.back() <= end));
}

IdSet IdSet::Of(std::vector<int64_t> ids) {
  if (!std::ranges::is_sorted(ids)) std::ranges::sort(ids);
  IdSet set;
  for (const int64_t id : ids) {
    if (!set.empty() && id <= set.bounds_.back()) {
      set.bounds_.back() = id + 1;
    } else {
      set.bounds_.insert(set.bounds_.end(), {id, id + 1});
    }
  }
  return set;
}

IdSet IdSet::FromBounds(std::vector<int64_t> bounds) {
  IdSet set;
  set.bounds_ = std::move(bounds);
  return set;
}

int64_t IdSet::size() const {
  int64_t count = 0;
  for (size_t i = 0; i < bounds_.size(); i += 2) {
    count += bounds_[i + 1] - bounds_[i];
  }
  return count;
}

bool IdSet::contains(int64_t id) const {
  return (std::ranges::upper_bound(bounds_, id) - bounds_.begin()) % 2 == 1;
}

std::vector<int64_t> IdSet::ids() const {
  std::vector<int64_t> all;
  all.reserve(size());
  for (size_t i = 0; i < bounds_.size(); i += 2) {
    for (int64_t id = bounds_[i]; id < bounds_[i + 1]; ++id) all.push_back(id);
  }
  return all;
}

IdSet operator|(const IdSet& a, const IdSet& b) {
  return CombineRanges(a, b, std::logical_or());
}

IdSet operator&(const IdSet& a, const IdSet& b) {
  return CombineRanges(a, b, std::logical_and());
}

IdSet operator-(const IdSet& a, const IdSet& b) {
  return CombineRanges(a, b,
                       [](bool in_a, bool in_b) { return in_a && !in_b; });
}

}  // namespace benchwatch::query
