#include "clients/cli/submit/verdict.h"

#include <algorithm>
#include <utility>

#include "absl/functional/function_ref.h"
#include "api/client/errors.h"
#include "clients/cli/files/folder_store.h"
#include "core/model/status_macros.h"
#include "core/policy/warnings.h"
#include "core/query/compare.h"

namespace benchwatch::cli {
namespace {

bool IsSameHead(const v1::Run& a, const v1::Run& b) {
  return a.commit() == b.commit() && a.dirty() == b.dirty() &&
         a.pull_request().number() == b.pull_request().number();
}

bool IsSameLane(const v1::Run& a, const v1::Run& b) {
  return a.environment() == b.environment() && a.job() == b.job() &&
         a.shard() == b.shard();
}

// The run that started last, which names the head.
int NewestRun(const model::Runs& runs) {
  int newest = 0;
  for (int i = 1; i < runs.size(); ++i) {
    if (runs[i].start_time().seconds() >= runs[newest].start_time().seconds()) {
      newest = i;
    }
  }
  return newest;
}

// `id_of` gives the id under which one of `runs` is stored.
v1::CompareRequest ChooseHead(const model::Runs& runs,
                              absl::FunctionRef<int64_t(int index)> id_of) {
  const int newest = NewestRun(runs);
  const v1::Run& head = runs[newest];
  const bool other_lanes = std::ranges::any_of(runs, [&](const v1::Run& run) {
    return IsSameHead(head, run) && !IsSameLane(head, run);
  });
  v1::CompareRequest request;
  if (!other_lanes) {
    request.set_run_id(id_of(newest));
  } else if (head.has_pull_request()) {
    request.set_pull_request(head.pull_request().number());
  } else {
    request.set_head_revision(head.commit());
  }
  return request;
}

}  // namespace

absl::StatusOr<v1::Comparison> JudgeOnServer(
    const model::Runs& runs, const v1::UploadRunsResponse& receipts,
    absl::Duration timeout, client::Client& server) {
  const absl::Status status = server.WaitForAnalysis(receipts, timeout);
  const auto id_of = [&](int index) {
    return receipts.receipts(index).run_id();
  };
  absl::StatusOr<v1::Comparison> comparison =
      status.ok() ? server.Compare(ChooseHead(runs, id_of)) : status;
  if (comparison.ok()) return comparison;
  return client::WithAdvice(
      comparison.status(),
      "The results are stored, but there is no verdict yet. Get it later with "
      "`benchwatch compare`; `benchwatch tasks` shows what the server still "
      "has to do.");
}

absl::StatusOr<v1::Comparison> JudgeInFolder(const model::Runs& runs,
                                             const std::string& folder,
                                             const v1::Policy& policy,
                                             Console& console) {
  ASSIGN_OR_RETURN(const auto store,
                   FolderStore::Open(folder, policy, console));
  const query::Index& index = store->index();
  console.WarnOfEach(policy::FindUnusedRules(policy, index.ReportedSeries()));
  const auto id_of = [&](int sent) -> int64_t {
    const std::vector<int> rows =
        index.RowsWhere([&](const query::RunEntry& entry) {
          return entry.run->request_id() == runs[sent].request_id();
        });
    return rows.empty() ? 0 : index.runs()[rows.front()].run->id();
  };
  return query::Compare(*store, ChooseHead(runs, id_of));
}

}  // namespace benchwatch::cli
