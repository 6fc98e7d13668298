#include "services/ingestion/name_warning.h"

#include "core/query/changing_names.h"
#include "services/runtime/rpc.h"
#include "storage/runs/postgres_store.h"

namespace benchwatch::ingestion {

void AddNameWarning(storage::Database& database, const std::string& project,
                    int64_t new_series, v1::UploadRunsResponse& response) {
  v1::Receipt& receipt = *response.mutable_receipts()->rbegin();
  if (!query::AreMostNamesNew(new_series, receipt.measurement_count())) return;
  const auto warn = [&](storage::PostgresStore& store) -> absl::Status {
    ASSIGN_OR_RETURN(const int row, store.index().RowOf(receipt.run_id()));
    if (const auto warning = query::WarnOfChangingNames(store.index(), row)) {
      receipt.add_warnings(*warning);
    }
    return absl::OkStatus();
  };
  // The upload is stored, and must not look as if it had failed.
  runtime::ReadStore(database, project, warn).IgnoreError();
}

}  // namespace benchwatch::ingestion
