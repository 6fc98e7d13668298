#include "clients/cli/files/input.h"

#include <malloc.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <istream>
#include <memory>
#include <streambuf>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/formats/registry.h"
#include "core/model/keep_if.h"
#include "core/model/normalize.h"
#include "core/model/status_macros.h"
#include "core/model/test_total.h"
#include "core/model/text.h"
#include "core/model/validate.h"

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

absl::StatusOr<std::vector<std::string>> ExpandFolders(
    const std::vector<std::string>& paths) {
  if (paths.empty()) {
    return absl::InvalidArgumentError(
        "name at least one file, or - for standard input");
  }
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    if (std::error_code ignored;
        path != "-" && fs::is_directory(path, ignored)) {
      ASSIGN_OR_RETURN(const auto listed, ListFolder(path));
      files.insert(files.end(), listed.begin(), listed.end());
    } else {
      files.push_back(path);
    }
  }
  return files;
}

// The results of several files as one.
class ResultsJoiner {
 public:
  void Add(v1::Results part) {
    if (std::ranges::count(formats_, part.format()) == 0) {
      formats_.push_back(part.format());
    }
    all_.mutable_warnings()->MergeFrom(part.warnings());
    if (part.format() == formats::kJunit.name) {
      return AddTests(*part.mutable_runs(0));
    }
    std::vector<v1::Run*> runs(part.runs_size());
    part.mutable_runs()->ExtractSubrange(0, part.runs_size(), runs.data());
    for (v1::Run* run : runs) AddRun(std::unique_ptr<v1::Run>(run));
  }

  absl::StatusOr<v1::Results> Finish() && {
    all_.set_format(absl::StrJoin(formats_, ","));
    if (tests_ != nullptr) {
      model::NormalizeRun(tests_.get());
      model::AddTestTotal(*tests_);
      RETURN_IF_ERROR(
          At("the files together", model::ValidateMeasurements(*tests_)));
      AddRun(std::move(tests_));
    }
    for (const auto& [run, joined] : unnamed_) {
      if (!joined) continue;
      for (std::string& warning : model::NormalizeRun(run)) {
        all_.add_warnings(std::move(warning));
      }
      RETURN_IF_ERROR(
          At("the files together", model::ValidateMeasurements(*run)));
    }
    return std::move(all_);
  }

 private:
  struct UnnamedRun {
    v1::Run* run;
    bool joined = false;
  };

  // A report may come as a file for each class, and has one total for them all.
  void AddTests(v1::Run& report) {
    if (tests_ == nullptr) tests_ = std::make_unique<v1::Run>();
    for (v1::Measurement& test : *report.mutable_measurements()) {
      if (!model::IsTestTotal(test))
        *tests_->add_measurements() = std::move(test);
    }
  }

  void AddRun(std::unique_ptr<v1::Run> run) {
    if (run->commit().empty()) {
      for (auto& [earlier, joined] : unnamed_) {
        if (earlier->environment() != run->environment()) continue;
        for (v1::Measurement& measurement : *run->mutable_measurements()) {
          *earlier->add_measurements() = std::move(measurement);
        }
        earlier->clear_request_id();
        joined = true;
        return;
      }
      unnamed_.push_back({run.get()});
    }
    all_.mutable_runs()->AddAllocated(run.release());
  }

  v1::Results all_;
  std::vector<std::string> formats_;
  std::unique_ptr<v1::Run> tests_;
  // The runs without a commit: one for each environment.
  std::vector<UnnamedRun> unnamed_;
};

bool NamesAllCommits(const model::Runs& runs, const model::PackedRuns& packed) {
  return std::ranges::count(runs, "", &v1::Run::commit) == 0 &&
         std::ranges::count(packed.rows(), "",
                            &model::PackedRuns::Row::commit) == 0;
}

absl::StatusOr<v1::Results> ReadAllFiles(const std::vector<std::string>& paths,
                                         const formats::ReadOptions& options,
                                         bool need_commits, Console& console,
                                         model::PackedRuns* packed) {
  constexpr size_t kManyFiles = 20;
  ASSIGN_OR_RETURN(const std::vector<std::string> files, ExpandFolders(paths));
  ResultsJoiner joiner;
  for (size_t i = 0; i < files.size(); ++i) {
    if (files.size() >= kManyFiles) {
      console.ShowProgress("Reading files",
                           static_cast<double>(i) / files.size());
    }
    model::PackedRuns packed_part;
    ASSIGN_OR_RETURN(v1::Results part,
                     ReadOneFile(files[i], options, console,
                                 packed == nullptr ? nullptr : &packed_part));
    if (need_commits && !NamesAllCommits(part.runs(), packed_part)) {
      return BadPath(
          files[i],
          "not a history, as its results name no commit\n"
          "A history is a CSV with a commit column, or a folder that "
          "`benchwatch submit --save DIR` has filled.");
    }
    joiner.Add(std::move(part));
    if (packed != nullptr) packed->Append(std::move(packed_part));
  }
  ASSIGN_OR_RETURN(v1::Results results, std::move(joiner).Finish());
  console.WarnOfEach(results.warnings());
  return results;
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

void AddNameFlag(Flags& flags, formats::ReadOptions* options) {
  flags.AddText("--name NAME", "The benchmark's name, where a file gives none.",
                &options->name);
}

absl::StatusOr<v1::Results> ReadInputs(const std::vector<std::string>& paths,
                                       const formats::ReadOptions& options,
                                       Console& console) {
  return ReadAllFiles(paths, options, /*need_commits=*/false, console, nullptr);
}

absl::StatusOr<model::Runs> ReadRunsOf(const std::string& path,
                                       const std::string& environment,
                                       const formats::ReadOptions& options,
                                       Console& console) {
  ASSIGN_OR_RETURN(v1::Results results, ReadInputs({path}, options, console));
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

absl::StatusOr<v1::Results> ReadHistory(const std::vector<std::string>& paths,
                                        const formats::ReadOptions& options,
                                        Console& console,
                                        model::PackedRuns* packed) {
  // Else each reading thread's heap grows by one system call for every page.
  constexpr int kHeapStepBytes = 64 << 20;
  mallopt(M_TOP_PAD, kHeapStepBytes);
  return ReadAllFiles(paths, options, /*need_commits=*/true, console, packed);
}

}  // namespace benchwatch::cli
