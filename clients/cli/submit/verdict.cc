#include "clients/cli/submit/verdict.h"

#include <vector>

#include "clients/cli/files/folder_store.h"
#include "core/model/status_macros.h"
#include "core/policy/warnings.h"
#include "core/query/compare.h"
#include "core/submit/head.h"

namespace benchwatch::cli {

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
  return query::Compare(*store, submit::ChooseHead(runs, id_of));
}

}  // namespace benchwatch::cli
