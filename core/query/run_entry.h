// What a store knows of its runs and series without reading any numbers.
#ifndef CORE_QUERY_RUN_ENTRY_H_
#define CORE_QUERY_RUN_ENTRY_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "benchwatch/v1/run.pb.h"
#include "core/model/history.h"
#include "core/model/times.h"
#include "core/model/unicode.h"
#include "core/query/id_set.h"

namespace benchwatch::query {

// A series under the name that it was reported with.
struct StoredSeries {
  std::string environment;
  // Its model::SeriesKey.
  std::string key;
  // As first reported. It only sorts lists.
  bool auxiliary = false;
  // Release 0.1.0 stored names in any normal form.
  bool is_nfc = model::IsNfc(key);
};

// By id. Null where an id is unused.
using Catalog = std::vector<const StoredSeries*>;

// A run without its numbers. Its store owns all that this points to.
struct RunEntry {
  // It may lack its commit, ancestry, measurements, hardware, labels, links,
  // variables, renames and profiles.
  const v1::Run* run = nullptr;
  absl::string_view commit;
  // The series that it reports. Neighbouring runs mostly share one set.
  const IdSet* series = nullptr;
  // When it says that its commit was made.
  absl::Time commit_time = absl::InfiniteFuture();
  bool enters_history = false;

  // For a pull request its newest commit, which CI may have merged to measure.
  absl::string_view head_commit() const {
    const std::string& head = run->pull_request().head_commit();
    return head.empty() ? commit : head;
  }
};

// For RunEntry::commit_time.
inline absl::Time CommitTimeOf(const v1::Run& run, absl::string_view revision) {
  for (const v1::Commit& claim : run.ancestry()) {
    if (claim.revision() == revision && claim.has_time()) {
      return model::FromProto(claim.time());
    }
  }
  return absl::InfiniteFuture();
}

// The series that any of `runs` reports. Their rows are places in `entries`.
inline IdSet SeriesOf(absl::Span<const RunEntry> entries,
                      absl::Span<const model::TimelineRun> runs) {
  IdSet all;
  for (const IdSet* last = nullptr; const model::TimelineRun& run : runs) {
    const IdSet* own = entries[run.row].series;
    if (std::exchange(last, own) != own) all |= *own;
  }
  return all;
}

}  // namespace benchwatch::query

#endif  // CORE_QUERY_RUN_ENTRY_H_
