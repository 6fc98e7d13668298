#include "clients/cli/files/old_reports.h"

#include <cstddef>
#include <set>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "clients/cli/files/report_names.h"
#include "core/formats/results_joiner.h"
#include "core/model/ancestry.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/model/test_total.h"
#include "core/model/text.h"
#include "core/model/times.h"

namespace benchwatch::cli {
namespace {

// Reports of one commit that repeat a series would be pooled as its trials.
// That is wrong if they are of different machines or variants.
absl::Status CheckRepeatsAreReruns(const NamedCommit& commit,
                                   const std::vector<OldReport>& reports,
                                   const std::vector<std::string>& names) {
  if (commit.reports.size() == 1) return absl::OkStatus();
  absl::flat_hash_map<std::string, size_t> first_reports;
  for (const size_t report : commit.reports) {
    std::set<size_t> cleared = {report};
    for (const v1::Measurement& series :
         reports[report].results.runs(0).measurements()) {
      if (model::IsTestTotal(series)) continue;
      const size_t first =
          first_reports.try_emplace(model::SeriesKey(series), report)
              .first->second;
      if (!cleared.insert(first).second ||
          (commit.is_hash &&
           DifferOnlyInNumbers(names[first], names[report]))) {
        continue;
      }
      return absl::InvalidArgumentError(absl::StrCat(
          reports[first].path, " and ", reports[report].path, " both have ",
          model::Quote(model::BenchmarkName(series)), " for commit ",
          model::Quote(commit.revision),
          "\nRead each machine's or variant's reports by themselves; `import` "
          "keeps them apart with --environment or --param. Name reruns HASH-1, "
          "HASH-2 and so on."));
    }
  }
  return absl::OkStatus();
}

absl::Status PutInOrder(std::vector<NamedCommit>& commits,
                        const Checkout* checkout, bool among_others) {
  absl::Status ordered = OrderByNames(commits);
  if (ordered.ok() && among_others && !commits.front().time) {
    ordered = absl::InvalidArgumentError(absl::StrCat(
        "cannot tell where ", model::Quote(commits.front().revision),
        " belongs among the files that name their own commits\nPass --repo DIR "
        "for a checkout that has them all, or put dates into the names."));
  }
  if (ordered.ok() || checkout == nullptr) return ordered;
  for (const NamedCommit& commit : commits) {
    RETURN_IF_ERROR(checkout->Require(commit.revision));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::Results> JoinOldReports(
    const std::vector<std::string>& paths, std::vector<OldReport> reports,
    const Checkout* checkout, bool among_others) {
  std::vector<std::string> files;
  files.reserve(reports.size());
  for (const OldReport& report : reports) files.push_back(report.path);
  const std::vector<std::string> names = NamesBelow(paths, files);
  ASSIGN_OR_RETURN(std::vector<NamedCommit> commits, FindCommitsInNames(names));
  RETURN_IF_ERROR(PutInOrder(commits, checkout, among_others));

  formats::ResultsJoiner history;
  for (const NamedCommit& commit : commits) {
    RETURN_IF_ERROR(CheckRepeatsAreReruns(commit, reports, names));
    formats::ResultsJoiner joiner;
    for (const size_t report : commit.reports) {
      joiner.Add(std::move(reports[report].results));
    }
    ASSIGN_OR_RETURN(v1::Results joined, std::move(joiner).Finish());
    for (v1::Run& run : *joined.mutable_runs()) {
      run.set_commit(commit.revision);
      run.clear_request_id();
      run.clear_ancestry();
      v1::Commit& own = *run.add_ancestry();
      own.set_revision(commit.revision);
      if (commit.time) *own.mutable_time() = model::ToProto(*commit.time);
    }
    history.AddHistory(std::move(joined));
  }
  ASSIGN_OR_RETURN(v1::Results results, std::move(history).Finish());
  model::InferParentsFromRows(results.mutable_runs());
  return results;
}

}  // namespace benchwatch::cli
