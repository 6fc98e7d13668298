// The table `findings`.
#ifndef STORAGE_FINDINGS_FINDINGS_H_
#define STORAGE_FINDINGS_FINDINGS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "benchwatch/v1/finding.pb.h"
#include "core/model/commit_graph.h"
#include "storage/database/database.h"
#include "storage/findings/analyses.h"

namespace benchwatch::storage {

// A place in a list that is sorted by falling position, then by id.
struct Cursor {
  int64_t position = 0;
  int64_t id = 0;
};

template <typename Message>
struct Page {
  std::vector<Message> items;
  // Set if more follow.
  std::optional<Cursor> next;
};

// Reads rows of (position, id, body), of which one more than `limit` was asked.
template <typename Message>
absl::StatusOr<Page<Message>> ReadPage(const Rows& rows,
                                       std::optional<int> limit) {
  Page<Message> page;
  ASSIGN_OR_RETURN(page.items, rows.Messages<Message>(2));
  if (limit && rows.size() > *limit) {
    page.items.pop_back();
    page.next = {rows.at(*limit, 0).Integer(), rows.at(*limit, 1).Integer()};
  }
  return page;
}

// What is empty or unset selects everything.
struct FindingFilter {
  bool withdrawn = false;
  // As in ListFindingsRequest.
  std::string benchmark;
  std::string environment;
  std::string suite;
  // Of a commit among the branch's first parents.
  int after_position = -1;
  std::optional<int64_t> incident_id;
  std::optional<Cursor> from;
  std::optional<int> limit;
};

// The newest commit first.
absl::StatusOr<Page<v1::Finding>> ListFindings(Transaction& transaction,
                                               const Branch& branch,
                                               const FindingFilter& filter);

// Ignores `from` and `limit`.
absl::StatusOr<int> CountFindings(Transaction& transaction,
                                  const Branch& branch,
                                  const FindingFilter& filter);

absl::StatusOr<int64_t> LastFindingId(Transaction& transaction,
                                      int64_t project_id);

// Makes `findings`, which have ids, the branch's, and withdraws its others.
// Only what differs is written. Their incidents must be stored.
absl::Status ReplaceFindings(Transaction& transaction, const Branch& branch,
                             const model::FirstParentHistory& first_parents,
                             absl::Span<const v1::Finding> findings);

}  // namespace benchwatch::storage

#endif  // STORAGE_FINDINGS_FINDINGS_H_
