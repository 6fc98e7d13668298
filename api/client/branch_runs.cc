#include "api/client/branch_runs.h"

#include <cstdint>
#include <set>

#include "core/model/status_macros.h"

namespace benchwatch::client {

absl::StatusOr<BranchRuns> DownloadBranchRuns(
    Client& server, const std::string& branch, const std::string& environment,
    int commits, absl::FunctionRef<void(double)> on_progress) {
  constexpr int kSeriesInPage = 1000;
  v1::ListHistoriesRequest request;
  request.set_branch(branch);
  request.set_environment(environment);
  request.set_point_limit(commits);
  request.set_page_size(kSeriesInPage);
  BranchRuns found;
  std::set<int64_t> ids;
  do {
    ASSIGN_OR_RETURN(const auto page,
                     server.Call<v1::ListHistoriesResponse>(request));
    for (const v1::Series& series : page.series()) {
      for (const v1::Point& point : series.points()) {
        ids.insert(point.run_ids().begin(), point.run_ids().end());
      }
    }
    found.branch = page.branch();
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());

  model::PackedRuns::Packer packer(found.runs);
  for (double done = 0; const int64_t id : ids) {
    on_progress(done++ / static_cast<double>(ids.size()));
    ASSIGN_OR_RETURN(v1::Run run, server.GetRun(id));
    packer.Add(run);
  }
  return found;
}

}  // namespace benchwatch::client
