#include "clients/cli/files/saved_names.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "api/client/saved_runs.h"
#include "core/formats/read.h"
#include "core/model/series.h"
#include "core/query/changing_names.h"
#include "core/query/file_store.h"

namespace benchwatch::cli {
namespace {

// The saved runs in `folder` but for the file `own`, the last written first.
std::vector<std::string> ListNewestFiles(const std::string& folder,
                                         const std::string& own) {
  namespace fs = std::filesystem;
  // Enough to span three commits of a job among many.
  constexpr size_t kMostFiles = 60;
  std::vector<std::pair<fs::file_time_type, std::string>> files;
  std::error_code error;
  for (fs::directory_iterator file(folder, error); file != fs::end(file);
       file.increment(error)) {
    if (file->path().extension() == ".json" && file->path().filename() != own &&
        file->is_regular_file(error)) {
      files.emplace_back(file->last_write_time(error), file->path());
    }
  }
  std::ranges::sort(files, std::greater());
  std::vector<std::string> paths(std::min(files.size(), kMostFiles));
  for (size_t i = 0; i < paths.size(); ++i) paths[i] = files[i].second;
  return paths;
}

}  // namespace

void WarnOfChangingNames(const v1::Run& run, const std::string& folder,
                         Console& console) {
  absl::flat_hash_set<std::string> unseen;
  for (const v1::Measurement& measurement : run.measurements()) {
    unseen.insert(model::SeriesKey(measurement));
  }
  model::Runs runs;
  for (const std::string& path :
       ListNewestFiles(folder, client::SavedFileName(run))) {
    std::ifstream file(path, std::ios::binary);
    auto saved = formats::ReadResults(file, path, {.format = "benchwatch"});
    if (!saved.ok()) continue;
    for (v1::Run& earlier : *saved->mutable_runs()) {
      if (earlier.environment() != run.environment()) continue;
      for (const v1::Measurement& measurement : earlier.measurements()) {
        unseen.erase(model::SeriesKey(measurement));
      }
      runs.Add(std::move(earlier));
    }
    if (!query::AreMostNamesNew(unseen.size(), run.measurements_size())) return;
  }
  if (runs.empty()) return;
  std::reverse(runs.pointer_begin(), runs.pointer_end());
  *runs.Add() = run;
  for (int i = 0; i < runs.size(); ++i) runs[i].set_id(i + 1);
  const query::FileStore store(runs);
  const absl::StatusOr<int> row = store.index().RowOf(runs.size());
  if (!row.ok()) return;
  if (const auto warning = query::WarnOfChangingNames(store.index(), *row)) {
    console.Warn(*warning);
  }
}

}  // namespace benchwatch::cli
