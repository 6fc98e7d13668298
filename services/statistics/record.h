// Stores the outcome of an analysis.
#ifndef SERVICES_STATISTICS_RECORD_H_
#define SERVICES_STATISTICS_RECORD_H_

#include <vector>

#include "absl/status/status.h"
#include "benchwatch/v1/finding.pb.h"
#include "core/analysis/findings.h"
#include "core/model/commit_graph.h"
#include "storage/analyses.h"
#include "storage/projects.h"

namespace benchwatch::statistics {

// Replaces the branch's findings and incidents, keeping the ids of those that
// were there before, and queues an announcement for each incident whose state
// changed; after nothing but an import, not for new ones. The caller holds the
// project's analysis lock.
absl::Status RecordFindings(storage::Transaction& transaction,
                            const storage::Project& project,
                            const storage::Branch& branch,
                            const model::Line& line,
                            std::vector<v1::Finding> findings,
                            std::vector<analysis::IncidentGroup> groups,
                            bool only_imports);

}  // namespace benchwatch::statistics

#endif  // SERVICES_STATISTICS_RECORD_H_
