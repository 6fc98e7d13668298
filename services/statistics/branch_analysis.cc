#include "services/statistics/branch_analysis.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "core/model/digest.h"
#include "core/model/status_macros.h"
#include "core/query/detect.h"
#include "services/statistics/record.h"
#include "storage/findings/analyses.h"

namespace benchwatch::statistics {
namespace {

class StoredWindows final : public query::WindowCache {
 public:
  StoredWindows(storage::Transaction& transaction,
                const storage::Branch& branch, int64_t settings_version)
      : transaction_(transaction),
        branch_(branch),
        version_(settings_version) {}

  int added_count() const { return added_count_; }

  int64_t version() const override { return version_; }

  absl::StatusOr<absl::flat_hash_map<std::string, v1::Detection>> Keep(
      const std::vector<std::string>& fingerprints) override {
    return storage::KeepWindows(transaction_, branch_, fingerprints);
  }

  absl::Status Add(const std::string& fingerprint,
                   const v1::Detection& changes) override {
    ++added_count_;
    return storage::InsertWindow(transaction_, branch_, fingerprint, changes);
  }

 private:
  storage::Transaction& transaction_;
  const storage::Branch& branch_;
  const int64_t version_;
  int added_count_ = 0;
};

// Of all that the findings depend on. Runs never change, so their ids stand for
// their points. Unmeasured commits count too: they are part of incidents'
// ranges.
std::string FingerprintOfBranch(const query::BranchHistory& branch,
                                int64_t settings_version) {
  model::Digest digest;
  digest.AddText(analysis::DetectorName({})).AddInteger(settings_version);
  for (const model::Timeline& timeline : branch.timelines) {
    for (const model::TimelineRun& entry : timeline.runs)
      digest.AddInteger(entry.run->id());
  }
  for (const v1::Commit& commit : branch.first_parents.commits()) {
    digest.AddText(commit.revision())
        .AddInteger(commit.time().seconds())
        .AddText(commit.subject())
        .AddInteger(commit.tags_size());
  }
  return digest.Finish();
}

}  // namespace

absl::StatusOr<BranchOutcome> AnalyzeBranch(storage::Transaction& transaction,
                                            const AnalysisInput& input,
                                            const std::string& branch,
                                            bool again) {
  const storage::Branch stored{input.project.id, branch};
  const int64_t version = input.project.settings_version;
  const auto history = input.store.index().Branch(branch);
  ASSIGN_OR_RETURN(
      const bool changed,
      storage::UpdateFingerprint(transaction, stored, version,
                                 FingerprintOfBranch(*history, version)));
  BranchOutcome outcome;
  if (!changed && !again) return outcome;
  StoredWindows windows(transaction, stored, version);
  ASSIGN_OR_RETURN(query::BranchFindings found,
                   query::FindOnBranch(input.store, *history,
                                       {.cache = &windows,
                                        .is_cancelled = input.is_cancelled}));
  outcome.examined_windows = windows.added_count();
  ASSIGN_OR_RETURN(
      outcome.merged_elsewhere,
      RecordFindings(transaction, input, *history, std::move(found)));
  return outcome;
}

}  // namespace benchwatch::statistics
