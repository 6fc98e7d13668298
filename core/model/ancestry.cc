#include "core/model/ancestry.h"

#include <algorithm>
#include <string>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "core/model/name_index.h"
#include "core/model/times.h"

namespace benchwatch::model {
namespace {

bool MergeParents(const v1::Commit& update, v1::Commit* known) {
  if (update.parents().empty()) return false;
  const bool known_real = HasRealParents(*known);
  if (!update.parents_inferred()) {
    // `--parent` knows one parent of a merge, and git all of them.
    const bool wins =
        !known_real || update.parents_size() > known->parents_size() ||
        (update.parents_size() == known->parents_size() &&
         absl::c_lexicographical_compare(update.parents(), known->parents()));
    if (!wins) return false;
    *known->mutable_parents() = update.parents();
    known->set_parents_inferred(false);
    return true;
  }
  if (known_real) return false;
  const int count = known->parents_size();
  for (const std::string& parent : update.parents()) {
    if (!absl::c_linear_search(known->parents(), parent)) {
      known->add_parents(parent);
    }
  }
  absl::c_sort(*known->mutable_parents());
  known->set_parents_inferred(true);
  return known->parents_size() > count;
}

v1::Commit& OwnCommit(v1::Run& run) {
  for (v1::Commit& commit : *run.mutable_ancestry()) {
    if (commit.revision() == run.commit()) return commit;
  }
  v1::Commit& commit = *run.add_ancestry();
  commit.set_revision(run.commit());
  return commit;
}

}  // namespace

bool MergeCommit(const v1::Commit& update, v1::Commit* known) {
  bool changed = MergeParents(update, known);
  if (update.has_time() &&
      (!known->has_time() ||
       FromProto(update.time()) < FromProto(known->time()))) {
    *known->mutable_time() = update.time();
    changed = true;
  }
  if (update.subject() > known->subject()) {
    known->set_subject(update.subject());
    changed = true;
  }
  if (update.author() > known->author()) {
    known->set_author(update.author());
    changed = true;
  }
  auto& tags = *known->mutable_tags();
  for (const std::string& tag : update.tags()) {
    if (std::ranges::find(tags, tag) != tags.end()) continue;
    *tags.Add() = tag;
    std::ranges::sort(tags);
    changed = true;
  }
  return changed;
}

void InferParentsFromRows(google::protobuf::RepeatedPtrField<v1::Run>* rows) {
  ChainRows(
      rows->size(),
      [rows](int row) {
        return RowKey((*rows)[row].branch(), (*rows)[row].commit());
      },
      [rows](int row, std::optional<int> previous) {
        v1::Commit& commit = OwnCommit((*rows)[row]);
        if (!previous) return;
        const v1::Commit& parent = OwnCommit((*rows)[*previous]);
        if (!OnlyRowsOrder(parent, commit)) return;
        commit.add_parents(parent.revision());
        commit.set_parents_inferred(true);
      });
}

void ChainRows(
    int count, absl::FunctionRef<RowKey(int row)> key_at,
    absl::FunctionRef<void(int row, std::optional<int> previous)> visit) {
  absl::flat_hash_map<std::string, std::optional<int>> previous_on_branch;
  NameIndex first_rows;
  first_rows.Reserve(count);
  for (int row = 0; row < count; ++row) {
    const RowKey key = key_at(row);
    const auto& [branch, commit] = key;
    if (commit.empty() || first_rows.Insert(key, row, key_at) != row) continue;
    visit(row, std::exchange(previous_on_branch[branch], row));
  }
}

bool OnlyRowsOrder(const v1::Commit& previous, const v1::Commit& commit) {
  return commit.parents().empty() &&
         (!commit.has_time() || !previous.has_time() ||
          FromProto(commit.time()) == FromProto(previous.time()));
}

}  // namespace benchwatch::model
