// Telling the user what was stored.
#ifndef CORE_SUBMIT_RECEIPTS_H_
#define CORE_SUBMIT_RECEIPTS_H_

#include <string>

#include "benchwatch/v1/ingestion.pb.h"
#include "core/model/history.h"

namespace benchwatch::submit {

// How many runs there are, or what the only one holds.
std::string SummarizeRuns(const model::Runs& runs);

// One sentence. `response` has a receipt for each of `runs`.
std::string DescribeReceipts(const v1::UploadRunsResponse& response,
                             const model::Runs& runs,
                             const std::string& project);

}  // namespace benchwatch::submit

#endif  // CORE_SUBMIT_RECEIPTS_H_
