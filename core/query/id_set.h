// A set of ids, kept as ranges.
#ifndef CORE_QUERY_ID_SET_H_
#define CORE_QUERY_ID_SET_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"

namespace benchwatch::query {

// A run's series, and its commits, mostly have neighbouring ids, so a set takes
// a few numbers however large it is.
class IdSet {
 public:
  IdSet() = default;
  // In any order, and with repeats.
  static IdSet Of(std::vector<int64_t> ids);
  // `bounds` is what bounds() gave.
  static IdSet FromBounds(std::vector<int64_t> bounds);

  // Ascending: each range's first id, and the one after its last.
  const std::vector<int64_t>& bounds() const { return bounds_; }
  bool empty() const { return bounds_.empty(); }
  int64_t size() const;
  bool contains(int64_t id) const;
  // Ascending.
  std::vector<int64_t> ids() const;

  friend IdSet operator|(const IdSet& a, const IdSet& b);
  friend IdSet operator&(const IdSet& a, const IdSet& b);
  friend IdSet operator-(const IdSet& a, const IdSet& b);
  IdSet& operator|=(const IdSet& other) { return *this = *this | other; }
  bool operator==(const IdSet&) const = default;

 private:
  std::vector<int64_t> bounds_;
};

// Whether numbers from a file are the bounds of a set whose ids lie from
// `begin` up to but not including `end`.
bool AreBoundsWithin(absl::Span<const int64_t> bounds, int64_t begin,
                     int64_t end);

}  // namespace benchwatch::query

#endif  // CORE_QUERY_ID_SET_H_
