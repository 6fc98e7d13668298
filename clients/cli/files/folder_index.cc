#include "clients/cli/files/folder_index.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <ranges>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "clients/cli/files/input.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/query/id_set.h"

namespace benchwatch::cli {
namespace {

// Raise it when a reader gives a file other runs or names.
constexpr int kFolderIndexVersion = 1;
// A verdict reads about that many anyway.
constexpr size_t kMostFilesWithoutIndex = 120;

std::filesystem::path IndexPathOf(const std::string& folder) {
  return std::filesystem::path(folder) / ".index";
}

v1::IndexedFile DescribeFile(const std::string& folder,
                             const std::string& path) {
  v1::IndexedFile file;
  file.set_path(
      path.substr((std::filesystem::path(folder) / "").string().size()));
  if (struct stat facts{}; stat(path.c_str(), &facts) == 0) {
    file.set_size(facts.st_size);
    file.set_write_time(
        absl::ToUnixNanos(absl::TimeFromTimespec(facts.st_mtim)));
  }
  return file;
}

// Empty unless it is sound, and all of its files are among `present` unchanged.
// Those are then taken out of `present`.
v1::FolderIndex ReadFolderIndex(
    const std::string& folder,
    std::map<std::string, v1::IndexedFile>& present) {
  v1::FolderIndex index;
  std::ifstream stream(IndexPathOf(folder), std::ios::binary);
  const auto is_current = [&](const v1::IndexedFile& file) {
    const auto now = present.find(file.path());
    return now != present.end() && now->second.size() == file.size() &&
           now->second.write_time() == file.write_time() &&
           std::ranges::all_of(file.runs(), [&](const v1::IndexedRun& run) {
             return query::AreBoundsWithin(run.series(), 0,
                                           index.series_size()) &&
                    query::AreBoundsWithin(run.claims(), 0,
                                           index.claims_size());
           });
  };
  if (!index.ParseFromIstream(&stream) ||
      index.version() != kFolderIndexVersion ||
      !std::ranges::all_of(index.files(), is_current)) {
    return {};
  }
  for (const v1::IndexedFile& file : index.files()) present.erase(file.path());
  return index;
}

// A folder that cannot be written to does without. Unlike WriteWholeFile, this
// never writes through a link that came with the folder.
void WriteFolderIndex(const std::string& folder, const v1::FolderIndex& index) {
  const std::string draft =
      absl::StrCat(IndexPathOf(folder).string(), getpid());
  std::error_code ignored;
  if (std::ofstream stream(draft, std::ios::binary);
      index.SerializeToOstream(&stream) && stream.flush()) {
    std::filesystem::rename(draft, IndexPathOf(folder), ignored);
  }
  std::filesystem::remove(draft, ignored);
}

// Adds runs to an index, with the series and claims that it lacks.
class FolderIndexer {
 public:
  explicit FolderIndexer(v1::FolderIndex& index) : index_(index) {
    for (const v1::Series& series : index.series()) {
      series_.try_emplace({series.environment(), model::SeriesKey(series)},
                          series_.size());
    }
    for (const v1::Commit& claim : index.claims()) {
      claims_.try_emplace(claim.SerializeAsString(), claims_.size());
    }
  }

  void Add(const v1::Run& run, v1::IndexedFile& file) {
    v1::IndexedRun& indexed = *file.add_runs();
    std::vector<int64_t> ids;
    for (const v1::Measurement& measurement : run.measurements()) {
      const auto [entry, added] = series_.try_emplace(
          {run.environment(), model::SeriesKey(measurement)}, series_.size());
      ids.push_back(entry->second);
      if (!added) continue;
      v1::Series& series = *index_.add_series();
      model::CopySeriesFields(measurement, &series);
      series.set_environment(run.environment());
    }
    SetRanges(std::exchange(ids, {}), *indexed.mutable_series());
    for (const v1::Commit& claim : std::views::reverse(run.ancestry())) {
      const auto [entry, added] =
          claims_.try_emplace(claim.SerializeAsString(), claims_.size());
      ids.push_back(entry->second);
      if (added) *index_.add_claims() = claim;
    }
    SetRanges(std::move(ids), *indexed.mutable_claims());
    v1::Run header = run;
    header.clear_measurements();
    header.clear_ancestry();
    header.clear_profiles();
    // A copy, as clearing a field keeps its memory.
    *indexed.mutable_run() = header;
  }

 private:
  static void SetRanges(std::vector<int64_t> ids,
                        google::protobuf::RepeatedField<int64_t>& ranges) {
    const query::IdSet set = query::IdSet::Of(std::move(ids));
    ranges.Assign(set.bounds().begin(), set.bounds().end());
  }

  v1::FolderIndex& index_;
  // Places in the index, by environment and key, and by bytes.
  absl::flat_hash_map<std::pair<std::string, std::string>, int64_t> series_;
  absl::flat_hash_map<std::string, int64_t> claims_;
};

}  // namespace

absl::StatusOr<v1::FolderIndex> IndexFolder(
    const std::string& folder, Console& console,
    absl::FunctionRef<void(const std::string&, model::Runs)> on_read) {
  ASSIGN_OR_RETURN(const std::vector<std::string> paths, ListFolder(folder));
  std::map<std::string, v1::IndexedFile> unread;
  for (const std::string& path : paths) {
    v1::IndexedFile file = DescribeFile(folder, path);
    unread[file.path()] = std::move(file);
  }
  v1::FolderIndex index = ReadFolderIndex(folder, unread);
  if (unread.empty()) return index;
  index.set_version(kFolderIndexVersion);
  FolderIndexer indexer(index);
  for (double done = 0; auto& [name, file] : unread) {
    if (unread.size() > kMostFilesWithoutIndex) {
      console.ShowProgress("Reading files",
                           done++ / static_cast<double>(unread.size()));
    }
    ASSIGN_OR_RETURN(
        v1::Results results,
        ReadHistory({std::filesystem::path(folder) / name}, {}, console));
    for (const v1::Run& run : results.runs()) indexer.Add(run, file);
    *index.add_files() = std::move(file);
    if (unread.size() <= kMostFilesWithoutIndex)
      on_read(name, std::move(*results.mutable_runs()));
  }
  if (paths.size() > kMostFilesWithoutIndex) WriteFolderIndex(folder, index);
  return index;
}

void RefreshFolderIndex(const std::string& folder, Console& console) {
  const absl::StatusOr<std::vector<std::string>> paths = ListFolder(folder);
  if (!paths.ok() || paths->size() <= kMostFilesWithoutIndex) return;
  // The next verdict reports what cannot be read.
  IndexFolder(folder, console, [](const std::string&, const model::Runs&) {
  }).IgnoreError();
}

}  // namespace benchwatch::cli
