// When a series was measured, and whether two were measured together.
#ifndef CORE_QUERY_LIFETIME_H_
#define CORE_QUERY_LIFETIME_H_

#include <cstdint>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "benchwatch/v1/series.pb.h"
#include "core/model/history.h"
#include "core/query/id_set.h"
#include "core/query/run_entry.h"

namespace benchwatch::query {

// A name, and the first and the last run of a timeline that report it.
struct Lifetime {
  absl::string_view key;
  // It has its names only if another series shares its stem, which few do.
  v1::Series series;
  std::vector<int64_t> ids;
  const model::TimelineRun* first = nullptr;
  const model::TimelineRun* last = nullptr;
  // The name that it goes on under.
  Lifetime* successor = nullptr;
};

// Of the series of one timeline.
class CoOccurrence {
 public:
  CoOccurrence(absl::Span<const RunEntry> entries,
               const model::Timeline& timeline)
      : entries_(entries), timeline_(timeline) {}

  bool ShareRun(const Lifetime& a, const Lifetime& b);
  bool ShareCommit(const Lifetime& a, const Lifetime& b);
  int CountSharedCommits(const Lifetime& a, const Lifetime& b);

 private:
  // Series that were measured together, and how often.
  struct Group {
    IdSet series;
    int count = 0;
  };

  static int CountShared(const Lifetime& a, const Lifetime& b,
                         const std::vector<Group>& groups);
  void ListGroups();

  absl::Span<const RunEntry> entries_;
  const model::Timeline& timeline_;
  // Each different group once. Made when first needed.
  std::vector<Group> of_runs_;
  std::vector<Group> of_commits_;
};

}  // namespace benchwatch::query

#endif  // CORE_QUERY_LIFETIME_H_
