#include "clients/cli/flags/backtest_input.h"

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "api/client/branch_runs.h"
#include "api/client/client.h"
#include "benchwatch/v1/curation.pb.h"
#include "clients/cli/files/input.h"
#include "core/model/packed_runs.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/policy/warnings.h"
#include "core/query/file_store.h"

namespace benchwatch::cli {
namespace {

absl::StatusOr<v1::HistoryBacktest> ReplayNamed(const std::string& name,
                                                query::FileStore& store,
                                                backtest::Options options,
                                                Console& console) {
  options.on_progress = [&](double share) {
    console.ShowProgress("Replaying " + name, share);
  };
  ASSIGN_OR_RETURN(v1::HistoryBacktest history,
                   backtest::Replay(store, options));
  history.set_name(model::ToStorableText(name));
  return history;
}

// The client replays it, so that a backtest delays nobody's verdict.
absl::StatusOr<v1::HistoryBacktest> ReplayProject(backtest::Options options,
                                                  Session& session) {
  ASSIGN_OR_RETURN(client::Client server,
                   session.Connect(client::Options().retry_for));
  ASSIGN_OR_RETURN(const auto stored,
                   server.Call<v1::GetPolicyResponse>(v1::GetPolicyRequest()));
  ASSIGN_OR_RETURN(client::BranchRuns found,
                   client::DownloadBranchRuns(
                       server, options.branch, options.environment,
                       backtest::CommitsNeeded(options), [&](double share) {
                         session.console().ShowProgress("Fetching", share);
                       }));
  if (!found.runs.rows().empty()) options.branch = found.branch;
  query::FileStore store(std::move(found.runs), stored.policy());
  return ReplayNamed(server.options().project, store, std::move(options),
                     session.console());
}

absl::StatusOr<v1::HistoryBacktest> ReplayFile(const std::string& path,
                                               const BacktestFiles& files,
                                               const backtest::Options& options,
                                               Console& console) {
  ASSIGN_OR_RETURN(const v1::Policy rules, files.policy.Read());
  model::PackedRuns runs;
  RETURN_IF_ERROR(
      ReadHistory({path}, files.input, console, files.repo, &runs).status());
  query::FileStore store(std::move(runs), rules);
  console.WarnOfEach(
      policy::FindUnusedRules(rules, store.index().ReportedSeries()));
  absl::StatusOr<v1::HistoryBacktest> history =
      ReplayNamed(NameWithoutFolders(path), store, options, console);
  RETURN_IF_ERROR(At(path, history.status()));
  return history;
}

}  // namespace

void AddBacktestFlags(Flags& flags, backtest::Options* options) {
  flags.AddNumber("--commits N",
                  absl::StrCat("Replay at most the newest N commits (",
                               options->commits, ")."),
                  1, &options->commits);
  Flags own;
  own.AddPercentage("--threshold PERCENT",
                    "Compare with this fixed threshold, instead of with five "
                    "from 5% to 100%.",
                    &options->thresholds.front());
  Flag threshold = own.list().front();
  threshold.store = [options,
                     store = threshold.store](const std::string& text) {
    options->thresholds.resize(1);
    return store(text);
  };
  flags.Add(std::move(threshold));
}

absl::StatusOr<v1::Backtest> RunBacktest(const Arguments& paths,
                                         const BacktestFiles& files,
                                         const backtest::Options& options,
                                         Session& session) {
  std::vector<v1::HistoryBacktest> histories;
  if (paths.empty()) {
    RETURN_IF_ERROR(files.policy.RefuseWithServer());
    ASSIGN_OR_RETURN(histories.emplace_back(), ReplayProject(options, session));
  }
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(histories.emplace_back(),
                     ReplayFile(path, files, options, session.console()));
  }
  return backtest::Pool(std::move(histories));
}

}  // namespace benchwatch::cli
