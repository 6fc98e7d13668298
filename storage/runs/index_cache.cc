#include "storage/runs/index_cache.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <deque>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "storage/database/database.h"
#include "storage/projects/policies.h"
#include "storage/projects/projects.h"
#include "storage/runs/commit_claims.h"
#include "storage/runs/series.h"

namespace benchwatch::storage {

// A project's runs, claims and series, as far as they have been read. It only
// grows, so the indexes that point into it stay valid.
class IndexCache::Mirror : public std::enable_shared_from_this<Mirror> {
 public:
  explicit Mirror(const Project& project)
      : project_id_(project.id), version_(DataVersion(project)) {}

  int64_t project_id() const { return project_id_; }
  bool IsOf(const Project& project) const {
    return version_ == DataVersion(project);
  }
  // How many runs, claims and series it holds.
  int64_t weight() const { return weight_; }

  // Null if the database no longer has what was read, as after a restore.
  absl::StatusOr<std::shared_ptr<const query::Index>> Load(
      Transaction& transaction) {
    const absl::MutexLock lock(&mutex_);
    ASSIGN_OR_RETURN(const std::optional<size_t> count, CatchUp(transaction));
    if (!count) return nullptr;
    std::shared_ptr<const query::Index> index = newest_;
    if (index == nullptr || index->runs().size() != *count) {
      index = MakeIndex(*count);
      if (*count == runs_.size()) newest_ = index;
    }
    // It keeps this alive.
    const auto both =
        std::make_shared<std::pair<decltype(index), std::shared_ptr<Mirror>>>(
            index, shared_from_this());
    return std::shared_ptr<const query::Index>(both, index.get());
  }

 private:
  struct Claim {
    const v1::Commit* commit;
    bool restricted;
  };

  struct MirroredRun {
    query::RunEntry entry;
    int64_t position;
    // How many of `live_claims_` it and the runs before it make.
    size_t claim_count;
  };

  // Returns how many runs the transaction sees. Another may have seen more.
  absl::StatusOr<std::optional<size_t>> CatchUp(Transaction& transaction) {
    constexpr int kRunsAtOnce = 5000;
    if (!policy_) {
      ASSIGN_OR_RETURN(auto commits,
                       LoadUnattributedClaims(transaction, project_id_));
      ASSIGN_OR_RETURN(policy_, LoadPolicy(transaction, project_id_));
      for (v1::Commit& commit : commits) {
        live_claims_.push_back(
            {&claims_.emplace_back(std::move(commit)), false});
      }
    }
    while (true) {
      // The first row is one that is known, unless none is.
      ASSIGN_OR_RETURN(
          const Rows rows,
          transaction.Query(
              R"(
          SELECT position, id, body, series_ranges, claim_ranges, commit_time
          FROM runs WHERE project_id = $1 AND position >= (
            SELECT coalesce((
              SELECT position FROM runs WHERE project_id = $1 AND position <= $2
              ORDER BY position DESC LIMIT 1), 0))
          ORDER BY position LIMIT $3)",
              {project_id_, runs_.empty() ? 0 : runs_.back().position,
               kRunsAtOnce}));
      if (rows.empty()) return 0;
      const int first_new = runs_.empty() ? 0 : 1;
      if (first_new > 0) {
        v1::Run run;
        RETURN_IF_ERROR(rows.at(0, 2).ParseInto(&run));
        const auto known = std::ranges::lower_bound(
            runs_, rows.at(0, 0).Integer(), {}, &MirroredRun::position);
        const bool is_last = known + 1 == runs_.end();
        if (known == runs_.end() ||
            known->entry.run->request_id() != run.request_id() ||
            (!is_last && rows.size() > 1)) {
          return std::nullopt;
        }
        if (rows.size() == 1) return known - runs_.begin() + 1;
      }
      RETURN_IF_ERROR(AddRuns(transaction, rows, first_new));
      if (rows.size() < kRunsAtOnce) return runs_.size();
    }
  }

  // It changes nothing that an index would show unless all can be read.
  absl::Status AddRuns(Transaction& transaction, const Rows& rows, int first) {
    std::vector<v1::Run> runs(rows.size());
    std::vector<query::IdSet> claims(rows.size());
    query::IdSet all_claims;
    int64_t series_end = 0;
    for (int row = first; row < rows.size(); ++row) {
      RETURN_IF_ERROR(rows.at(row, 2).ParseInto(&runs[row]));
      const std::vector<int64_t> series = rows.at(row, 3).Integers();
      if (!series.empty()) series_end = std::max(series_end, series.back());
      if (!model::EntersHistory(runs[row])) continue;
      claims[row] = query::IdSet::FromBounds(rows.at(row, 4).Integers());
      all_claims |= claims[row];
    }
    RETURN_IF_ERROR(AddSeries(transaction, series_end));
    RETURN_IF_ERROR(AddClaims(transaction, all_claims - loaded_claims_));
    for (int row = first; row < rows.size(); ++row) {
      const v1::Run& run =
          outlines_.emplace_back(Outline(runs[row], rows.at(row, 1).Integer()));
      query::IdSet& made = made_claims_[run.restricted() ? 1 : 0];
      for (const int64_t id : (claims[row] - made).ids()) {
        live_claims_.push_back({claim_of_id_.at(id), run.restricted()});
      }
      made |= claims[row];
      std::vector<int64_t> bounds = rows.at(row, 3).Integers();
      const query::IdSet& series =
          series_sets_.try_emplace(bounds, query::IdSet::FromBounds(bounds))
              .first->second;
      const Field time = rows.at(row, 5);
      runs_.push_back({{&run, run.commit(), &series,
                        time.is_null() ? absl::InfiniteFuture() : time.Time(),
                        model::EntersHistory(run)},
                       rows.at(row, 0).Integer(),
                       live_claims_.size()});
    }
    weight_ = std::ssize(runs_) + std::ssize(claims_) + std::ssize(series_);
    return absl::OkStatus();
  }

  // A copy, as clearing a field keeps its memory.
  static v1::Run Outline(v1::Run& run, int64_t id) {
    run.set_id(id);
    run.clear_hardware();
    run.clear_labels();
    run.clear_links();
    run.clear_variables();
    run.clear_renames();
    return run;
  }

  // Reads the series up to the id `end`.
  absl::Status AddSeries(Transaction& transaction, int64_t end) {
    constexpr int kSeriesAtOnce = 10'000;
    while (std::ssize(catalog_) < end) {
      ASSIGN_OR_RETURN(
          const std::vector<StoredSeries> page,
          ListSeriesAfter(transaction, project_id_, std::ssize(catalog_) - 1,
                          kSeriesAtOnce));
      if (page.empty()) {
        return absl::DataLossError(
            "the database lacks a run's series; restore it from a backup");
      }
      for (const auto& [id, series] : page) {
        catalog_.resize(id);
        catalog_.push_back(&series_.emplace_back(
            query::StoredSeries{series.environment(), model::SeriesKey(series),
                                series.auxiliary()}));
      }
    }
    return absl::OkStatus();
  }

  absl::Status AddClaims(Transaction& transaction, const query::IdSet& ids) {
    ASSIGN_OR_RETURN(auto commits, LoadClaims(transaction, project_id_, ids));
    if (std::ssize(commits) != ids.size()) {
      return absl::DataLossError(
          "the database lacks a run's ancestry; restore it from a backup");
    }
    for (auto commit = commits.begin(); const int64_t id : ids.ids()) {
      claim_of_id_[id] = &claims_.emplace_back(std::move(*commit++));
    }
    loaded_claims_ |= ids;
    return absl::OkStatus();
  }

  // Of the first `count` runs.
  std::shared_ptr<const query::Index> MakeIndex(size_t count) const {
    std::vector<query::RunEntry> entries(count);
    std::ranges::transform(absl::MakeSpan(runs_).first(count), entries.begin(),
                           &MirroredRun::entry);
    if (newest_ != nullptr) {
      const auto [low, high] = std::minmax({count, newest_->runs().size()});
      if (std::ranges::none_of(absl::MakeSpan(runs_).subspan(low, high - low),
                               [](const MirroredRun& run) {
                                 return run.entry.enters_history;
                               })) {
        return std::make_shared<const query::Index>(std::move(entries),
                                                    catalog_, *newest_);
      }
    }
    model::CommitGraph graph;
    const size_t claim_count = count == 0 ? 0 : runs_[count - 1].claim_count;
    graph.Reserve(claim_count);
    for (const Claim& claim : absl::MakeSpan(live_claims_).first(claim_count)) {
      graph.BorrowCommit(claim.commit, claim.restricted);
    }
    return std::make_shared<const query::Index>(std::move(entries), catalog_,
                                                std::move(graph), *policy_);
  }

  const int64_t project_id_;
  const int64_t version_;
  std::atomic<int64_t> weight_ = 0;

  // It guards all that follows. Indexes read what the deques and nodes hold.
  absl::Mutex mutex_;
  std::optional<v1::Policy> policy_;
  std::vector<MirroredRun> runs_;
  std::deque<v1::Run> outlines_;
  absl::node_hash_map<std::vector<int64_t>, query::IdSet> series_sets_;
  std::deque<query::StoredSeries> series_;
  query::Catalog catalog_;
  std::deque<v1::Commit> claims_;
  absl::flat_hash_map<int64_t, const v1::Commit*> claim_of_id_;
  query::IdSet loaded_claims_;
  // What runs that enter history have claimed: the others, and the restricted.
  std::array<query::IdSet, 2> made_claims_;
  // The same in the order of those runs, after the unattributed claims.
  std::vector<Claim> live_claims_;
  std::shared_ptr<const query::Index> newest_;
};

IndexCache::IndexCache() = default;
IndexCache::~IndexCache() = default;

std::shared_ptr<IndexCache::Mirror> IndexCache::MirrorOf(const Project& project,
                                                         bool afresh) {
  // About 100 MB. The project that was used last stays, whatever its size.
  constexpr int64_t kMostWeight = 150'000;
  const absl::MutexLock lock(&mutex_);
  auto own = std::ranges::find(mirrors_, project.id, &Mirror::project_id);
  if (own == mirrors_.end()) own = mirrors_.emplace(mirrors_.end());
  mirrors_.splice(mirrors_.begin(), mirrors_, own);
  if (afresh || *own == nullptr || !(*own)->IsOf(project)) {
    *own = std::make_shared<Mirror>(project);
  }
  int64_t weight = 0;
  mirrors_.remove_if([&](const std::shared_ptr<Mirror>& mirror) {
    weight += mirror->weight();
    return mirror != *own && weight > kMostWeight;
  });
  return *own;
}

absl::StatusOr<std::shared_ptr<const query::Index>> IndexCache::Load(
    Transaction& transaction, const Project& project) {
  for (bool afresh = false;; afresh = true) {
    ASSIGN_OR_RETURN(auto index, MirrorOf(project, afresh)->Load(transaction));
    if (index != nullptr) return index;
  }
}

}  // namespace benchwatch::storage
