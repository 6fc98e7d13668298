// What runs and the rows of files say of commits and their parents.
#ifndef CORE_MODEL_ANCESTRY_H_
#define CORE_MODEL_ANCESTRY_H_

#include <optional>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "benchwatch/v1/run.pb.h"

namespace benchwatch::model {

inline bool HasRealParents(const v1::Commit& commit) {
  return !commit.parents().empty() && !commit.parents_inferred();
}

// Adds what `update` knows to `known`; true if that changed it. Real parents
// replace inferred ones, and inferred ones add up. Where two claims conflict,
// the winner does not depend on which came first.
bool MergeCommit(const v1::Commit& update, v1::Commit* known);

// Records the row order of a history file as inferred parents, for each
// branch's rows that times do not order: those with none, or with equal ones.
void InferParentsFromRows(google::protobuf::RepeatedPtrField<v1::Run>* rows);

// A row's branch and commit.
using RowKey = std::pair<absl::string_view, absl::string_view>;

// Visits the first row of each branch and commit, skipping rows without a
// commit. `previous` is the row that was last visited on the same branch.
void ChainRows(
    int count, absl::FunctionRef<RowKey(int row)> key_at,
    absl::FunctionRef<void(int row, std::optional<int> previous)> visit);

// True if neither parents nor times put `commit` in order with `previous`.
bool OnlyRowsOrder(const v1::Commit& previous, const v1::Commit& commit);

}  // namespace benchwatch::model

#endif  // CORE_MODEL_ANCESTRY_H_
