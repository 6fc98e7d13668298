#include "services/ingestion/select_runs.h"

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/model/status_macros.h"
#include "core/query/selection.h"
#include "google/protobuf/unknown_field_set.h"
#include "services/runtime/rpc.h"
#include "storage/runs/encoded_measurements.h"
#include "storage/runs/postgres_store.h"

namespace benchwatch::ingestion {
namespace {

// The runs of `part` lack their measurements. Those that exceed a run's first
// piece follow in further runs of its id.
absl::Status SendInParts(
    v1::SelectRunsResponse part,
    const std::vector<storage::EncodedMeasurements>& measurements,
    SendSelection send) {
  constexpr size_t kFullPartBytes = 1 << 20;
  size_t bytes = 0;
  const auto flush = [&] {
    if (!send(part)) return absl::CancelledError("the other end has gone");
    part.Clear();
    bytes = 0;
    return absl::OkStatus();
  };
  model::Runs headers;
  headers.Swap(part.mutable_runs());
  for (int i = 0; i < headers.size(); ++i) {
    v1::Run only_id;
    only_id.set_id(headers[i].id());
    const v1::Run* header = &headers[i];
    for (const std::string& piece : measurements[i]) {
      if (bytes >= kFullPartBytes) RETURN_IF_ERROR(flush());
      std::string& run =
          *part.GetReflection()
               ->MutableUnknownFields(&part)
               ->AddLengthDelimited(v1::SelectRunsResponse::kRunsFieldNumber);
      run = absl::StrCat(header->SerializeAsString(), piece);
      bytes += run.size();
      header = &only_id;
    }
  }
  return flush();
}

}  // namespace

absl::Status SelectRuns(storage::Database& database,
                        const v1::SelectRunsRequest& request,
                        SendSelection send) {
  v1::SelectRunsResponse chosen;
  std::vector<storage::EncodedMeasurements> measurements;
  const auto read = [&](storage::PostgresStore& store) -> absl::Status {
    const auto load = [&](absl::Span<const int> rows) {
      return store.LoadEncodedRuns(rows, measurements);
    };
    ASSIGN_OR_RETURN(chosen, query::SelectRuns(store, request, load));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(runtime::ReadStore(database, request.project(), read));
  return SendInParts(std::move(chosen), measurements, send);
}

}  // namespace benchwatch::ingestion
