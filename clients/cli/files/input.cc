#include "clients/cli/files/input.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <istream>
#include <memory>
#include <optional>
#include <streambuf>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "clients/cli/files/asv_folders.h"
#include "clients/cli/files/checkout.h"
#include "clients/cli/files/old_reports.h"
#include "clients/cli/files/report_names.h"
#include "core/formats/results_joiner.h"
#include "core/model/keep_if.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"

namespace benchwatch::cli {
namespace {

namespace fs = std::filesystem;

absl::Status BadPath(const std::string& path, absl::string_view cause) {
  return absl::InvalidArgumentError(absl::StrCat(path, ": ", cause));
}

// Reads a C stream, and shows how far it has got in a large file.
class ProgressBuffer : public std::streambuf {
 public:
  // `size` is 0 if it is unknown.
  ProgressBuffer(std::FILE* file, const std::string& name, uintmax_t size,
                 Console& console)
      : file_(file),
        activity_("Reading " + name),
        size_(size),
        console_(console) {}

  // The errno of a failed read, or 0.
  int error() const { return error_; }

 protected:
  int_type underflow() override {
    constexpr uintmax_t kLargeFile = 1 << 20;
    if (std::feof(file_) != 0 || error_ != 0) return traits_type::eof();
    const size_t count = std::fread(bytes_.data(), 1, bytes_.size(), file_);
    if (std::ferror(file_) != 0) error_ = errno;
    if (count == 0) return traits_type::eof();
    done_ += count;
    if (size_ >= kLargeFile) {
      console_.ShowProgress(activity_, static_cast<double>(done_) / size_);
    }
    setg(bytes_.data(), bytes_.data(), bytes_.data() + count);
    return traits_type::to_int_type(bytes_[0]);
  }

 private:
  std::FILE* file_;
  std::string activity_;
  uintmax_t size_;
  Console& console_;
  std::vector<char> bytes_ = std::vector<char>(1 << 16);
  uintmax_t done_ = 0;
  int error_ = 0;
};

absl::StatusOr<v1::Results> ReadStream(std::FILE* file, const std::string& name,
                                       uintmax_t size,
                                       const formats::ReadOptions& options,
                                       Console& console,
                                       model::PackedRuns* packed) {
  ProgressBuffer buffer(file, name, size, console);
  std::istream stream(&buffer);
  absl::StatusOr<v1::Results> results =
      formats::ReadResults(stream, name, options, packed);
  if (buffer.error() != 0) return BadPath(name, std::strerror(buffer.error()));
  return results;
}

absl::StatusOr<v1::Results> ReadOneFile(const std::string& path,
                                        const formats::ReadOptions& options,
                                        Console& console,
                                        model::PackedRuns* packed) {
  if (path == "-") {
    return ReadStream(stdin, "standard input", 0, options, console, packed);
  }
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
      std::fopen(path.c_str(), "rb"), std::fclose);
  if (file == nullptr) return BadPath(path, std::strerror(errno));
  std::error_code unknown;
  const uintmax_t size = fs::file_size(path, unknown);
  return ReadStream(file.get(), path, unknown ? 0 : size, options, console,
                    packed);
}

bool IsFolder(const std::string& path) {
  std::error_code ignored;
  return path != "-" && fs::is_directory(path, ignored);
}

absl::StatusOr<std::vector<std::string>> ExpandFolders(
    const std::vector<std::string>& paths) {
  if (paths.empty()) {
    return absl::InvalidArgumentError(
        "name at least one file, or - for standard input");
  }
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    if (IsFolder(path)) {
      ASSIGN_OR_RETURN(const auto listed, ListFolder(path));
      files.insert(files.end(), listed.begin(), listed.end());
    } else {
      files.push_back(path);
    }
  }
  return files;
}

bool NamesAllCommits(const model::Runs& runs, const model::PackedRuns& packed) {
  return std::ranges::count(runs, "", &v1::Run::commit) == 0 &&
         std::ranges::count(packed.rows(), "",
                            &model::PackedRuns::Row::commit) == 0;
}

// Calls `read` for each file that holds results, with the options for it.
absl::Status ForEachResultFile(
    const std::vector<std::string>& paths, formats::ReadOptions options,
    Console& console,
    absl::FunctionRef<absl::Status(const std::string&,
                                   const formats::ReadOptions&)>
        read) {
  constexpr size_t kManyFiles = 20;
  ASSIGN_OR_RETURN(std::vector<std::string> files, ExpandFolders(paths));
  // If there is nothing else, reading them says that they hold no results.
  if (!std::ranges::all_of(files, IsAsvMetadataFile)) {
    std::erase_if(files, IsAsvMetadataFile);
  }
  AsvCatalogs catalogs;
  for (size_t i = 0; i < files.size(); ++i) {
    if (files.size() >= kManyFiles) {
      console.ShowProgress("Reading files",
                           static_cast<double>(i) / files.size());
    }
    options.asv_catalog = catalogs.For(files[i]);
    RETURN_IF_ERROR(read(files[i], options));
  }
  return absl::OkStatus();
}

// True if the names of the files in `folder` give hashes, and their order.
// Other folders may hold the parts or the trials of one run.
bool HoldsReportsOfCommits(const std::string& folder) {
  absl::StatusOr<std::vector<std::string>> files = ListFolder(folder);
  return files.ok() && NamesHashesInOrder(NamesBelow({folder}, *files));
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ListFolder(const std::string& folder) {
  std::vector<std::string> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end;
       !error && entry != end; entry.increment(error)) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (std::error_code ignored; entry->is_regular_file(ignored)) {
      files.push_back(entry->path().string());
    }
  }
  if (error) return BadPath(folder, error.message());
  if (files.empty()) {
    return BadPath(folder,
                   "the folder holds no files; name result files, or a folder "
                   "that has some");
  }
  std::ranges::sort(files);
  return files;
}

void AddRepoFlag(Flags& flags, std::string* repo) {
  flags.AddText("--repo DIR",
                "A checkout that gives the order of a history's commits.",
                repo);
}

void AddNameFlag(Flags& flags, formats::ReadOptions* options) {
  flags.AddText("--name NAME", "The benchmark's name, where a file gives none.",
                &options->name);
}

absl::StatusOr<v1::Results> ReadInputs(const std::vector<std::string>& paths,
                                       const formats::ReadOptions& options,
                                       Console& console) {
  formats::ReadOptions with_profiles = options;
  with_profiles.takes_profiles = true;
  formats::ResultsJoiner joiner;
  RETURN_IF_ERROR(ForEachResultFile(
      paths, with_profiles, console,
      [&](const std::string& file,
          const formats::ReadOptions& its_options) -> absl::Status {
        ASSIGN_OR_RETURN(v1::Results part,
                         ReadOneFile(file, its_options, console, nullptr));
        joiner.Add(std::move(part));
        return absl::OkStatus();
      }));
  ASSIGN_OR_RETURN(v1::Results results, std::move(joiner).Finish());
  if (!options.takes_profiles && results.runs(0).measurements().empty()) {
    return At(paths[0], formats::LoneProfileError());
  }
  console.WarnOfEach(results.warnings());
  return results;
}

absl::StatusOr<model::Runs> ReadRunsOf(const std::string& path,
                                       const std::string& environment,
                                       const formats::ReadOptions& options,
                                       Console& console,
                                       const std::string& repo) {
  ASSIGN_OR_RETURN(
      v1::Results results,
      !repo.empty() || (IsFolder(path) && HoldsReportsOfCommits(path))
          ? ReadHistory({path}, options, console, repo)
          : ReadInputs({path}, options, console));
  model::Runs& runs = *results.mutable_runs();
  model::KeepIf(runs, [&environment](const v1::Run& run) {
    return environment.empty() || run.environment().empty() ||
           run.environment() == environment;
  });
  if (!runs.empty()) return std::move(runs);
  return BadPath(path, "there are no runs in the environment " +
                           model::Quote(environment) +
                           "\nCheck --environment, or leave it out.");
}

std::string NameWithoutFolders(const std::string& input) {
  if (input == "-") return "standard input";
  const std::filesystem::path path(input);
  return (path.has_filename() ? path : path.parent_path()).filename().string();
}

absl::StatusOr<v1::Results> ReadHistory(const std::vector<std::string>& paths,
                                        const formats::ReadOptions& options,
                                        Console& console,
                                        const std::string& repo,
                                        model::PackedRuns* packed) {
  formats::ReadOptions history_options = options;
  history_options.in_history = history_options.reads_hardware = true;
  formats::ResultsJoiner joiner;
  std::vector<OldReport> reports;
  bool others_name_commits = false;
  const auto read =
      [&](const std::string& file,
          const formats::ReadOptions& its_options) -> absl::Status {
    // Packed runs cannot be changed, as a checkout or a file's name would.
    const bool packs = packed != nullptr && repo.empty() && reports.empty();
    model::PackedRuns rows;
    ASSIGN_OR_RETURN(v1::Results part, ReadOneFile(file, its_options, console,
                                                   packs ? &rows : nullptr));
    if (NamesAllCommits(part.runs(), rows)) {
      others_name_commits = true;
      joiner.Add(std::move(part));
      if (packs) packed->Append(std::move(rows));
      return absl::OkStatus();
    }
    if (file == "-" || (paths.size() == 1 && file == paths[0]) ||
        part.runs_size() + rows.rows().size() > 1) {
      return BadPath(file,
                     "not a history, as its results name no commit\n"
                     "A history is a CSV with a commit column, a folder with a "
                     "report for each commit, or a folder that `benchwatch "
                     "submit --save DIR` has filled.");
    }
    if (packs) {
      ASSIGN_OR_RETURN(part, ReadOneFile(file, its_options, console, nullptr));
    }
    reports.push_back({file, std::move(part)});
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(ForEachResultFile(paths, history_options, console, read));

  std::optional<Checkout> checkout;
  if (!repo.empty()) checkout.emplace(repo);
  if (!reports.empty()) {
    ASSIGN_OR_RETURN(
        v1::Results history,
        JoinOldReports(paths, std::move(reports),
                       checkout ? &*checkout : nullptr, others_name_commits));
    joiner.AddHistory(std::move(history));
  }
  ASSIGN_OR_RETURN(v1::Results results, std::move(joiner).Finish());
  console.WarnOfEach(results.warnings());
  if (checkout) {
    console.ShowProgress("Looking up the commits");
    RETURN_IF_ERROR(checkout->AddAncestry(*results.mutable_runs()));
  }
  if (packed != nullptr) {
    model::PackedRuns::Packer packer(*packed);
    for (v1::Run& run : *results.mutable_runs()) packer.Add(run);
    results.clear_runs();
  }
  return results;
}

}  // namespace benchwatch::cli
