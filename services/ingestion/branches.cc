#include "services/ingestion/branches.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "core/model/times.h"
#include "core/policy/rules.h"
#include "services/runtime/rpc.h"
#include "storage/commits.h"
#include "storage/ledger.h"
#include "storage/policies.h"

namespace benchwatch::ingestion {
namespace {

struct BranchRuns {
  std::string name;
  // The last begun first. Never empty.
  std::vector<const v1::Run*> runs;
};

absl::Time StartOfRun(const v1::Run* run) {
  return model::FromProto(run->start_time());
}

// The most recently measured first.
std::vector<BranchRuns> GroupByBranch(const storage::Project& project,
                                      const model::Runs& runs) {
  std::map<std::string, std::vector<const v1::Run*>> by_name;
  for (const v1::Run& run : runs) {
    by_name[project.BranchOrDefault(run.branch())].push_back(&run);
  }
  std::vector<BranchRuns> branches;
  for (auto& [name, own] : by_name) {
    std::ranges::sort(own, std::greater(), StartOfRun);
    branches.push_back({name, std::move(own)});
  }
  std::ranges::stable_sort(branches, std::greater(), [](const BranchRuns& of) {
    return StartOfRun(of.runs.front());
  });
  return branches;
}

absl::StatusOr<std::string> TipOfBranch(const model::CommitGraph& graph,
                                        const std::string& name) {
  // Resolving is far cheaper than a line, but prefers a revision of that name.
  ASSIGN_OR_RETURN(std::string tip, graph.Resolve(name));
  if (tip != name) return tip;
  return graph.BranchLine(name).commits().back().revision();
}

absl::StatusOr<v1::Branch> DescribeBranch(storage::Transaction& transaction,
                                          const storage::Project& project,
                                          const model::CommitGraph& graph,
                                          const v1::Policy& policy,
                                          const BranchRuns& own) {
  v1::Branch branch;
  branch.set_name(own.name);
  branch.set_is_default(own.name == project.default_branch);
  branch.set_tracked(branch.is_default() ||
                     policy::TracksBranch(policy, own.name));
  ASSIGN_OR_RETURN(const std::string tip, TipOfBranch(graph, own.name));
  ASSIGN_OR_RETURN(const std::vector<v1::Commit> known,
                   storage::FindCommits(transaction, project.id, {tip}));
  if (!known.empty()) *branch.mutable_commit() = known.front();
  branch.mutable_commit()->set_revision(tip);
  const auto newest = std::ranges::find(own.runs, tip, &v1::Run::commit);
  if (newest != own.runs.end()) {
    *branch.mutable_run_time() = (*newest)->start_time();
  }
  return branch;
}

}  // namespace

absl::Status ListBranches(storage::Database& database,
                          const v1::ListBranchesRequest& request,
                          v1::ListBranchesResponse* response) {
  ASSIGN_OR_RETURN(const auto paging, runtime::Paging::Of(request));
  const auto read = [&](storage::Transaction& transaction,
                        const storage::Project& project) -> absl::Status {
    ASSIGN_OR_RETURN(const storage::Ledger ledger,
                     storage::LoadLedger(transaction, project));
    ASSIGN_OR_RETURN(const v1::Policy policy,
                     storage::LoadPolicy(transaction, project.id));
    const std::vector<BranchRuns> all = GroupByBranch(project, ledger.runs);
    for (size_t i = paging.from_id(); i < all.size(); ++i) {
      if (response->branches_size() == paging.size()) {
        response->set_next_page_token(
            paging.Token({{.id = static_cast<int64_t>(i)}}));
        break;
      }
      ASSIGN_OR_RETURN(
          *response->add_branches(),
          DescribeBranch(transaction, project, ledger.graph, policy, all[i]));
    }
    return absl::OkStatus();
  };
  return runtime::ReadProject(database, request.project(), read);
}

}  // namespace benchwatch::ingestion
