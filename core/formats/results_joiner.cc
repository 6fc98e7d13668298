#include "core/formats/results_joiner.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/formats/read.h"
#include "core/model/normalize.h"
#include "core/model/status_macros.h"
#include "core/model/test_total.h"
#include "core/model/validate.h"
#include "core/profile/combine.h"

namespace benchwatch::formats {

void ResultsJoiner::Note(const v1::Results& part) {
  if (std::ranges::count(formats_, part.format()) == 0) {
    formats_.push_back(part.format());
  }
  all_.mutable_warnings()->MergeFrom(part.warnings());
}

void ResultsJoiner::Add(v1::Results part) {
  if (part.runs_size() == 1 && part.runs(0).measurements().empty()) {
    Note(part);
    for (v1::Profile& profile : *part.mutable_runs(0)->mutable_profiles()) {
      profiles_.push_back(std::move(profile));
    }
    return;
  }
  if (!IsTestReport(part.format())) return AddHistory(std::move(part));
  Note(part);
  AddTests(*part.mutable_runs(0));
}

void ResultsJoiner::AddHistory(v1::Results part) {
  Note(part);
  std::vector<v1::Run*> runs(part.runs_size());
  part.mutable_runs()->ExtractSubrange(0, part.runs_size(), runs.data());
  for (v1::Run* run : runs) AddRun(std::unique_ptr<v1::Run>(run));
}

absl::StatusOr<v1::Results> ResultsJoiner::Finish() && {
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
    FitProfiles(*run);
    for (std::string& warning : model::NormalizeRun(run)) {
      all_.add_warnings(std::move(warning));
    }
    RETURN_IF_ERROR(
        At("the files together", model::ValidateMeasurements(*run)));
  }
  RETURN_IF_ERROR(AttachProfiles());
  return std::move(all_);
}

absl::Status ResultsJoiner::AttachProfiles() {
  if (profiles_.empty()) return absl::OkStatus();
  if (all_.runs_size() > 1) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the files hold ", all_.runs_size(),
        " runs, so it is unclear which was profiled; name the profiles with "
        "the results of one run only"));
  }
  v1::Run& run = all_.runs().empty() ? *all_.add_runs() : *all_.mutable_runs(0);
  profile::Attach(std::move(profiles_), run);
  FitProfiles(run);
  return absl::OkStatus();
}

void ResultsJoiner::FitProfiles(v1::Run& run) {
  if (const int extra = run.profiles_size() - model::kMaxProfiles; extra > 0) {
    run.mutable_profiles()->DeleteSubrange(model::kMaxProfiles, extra);
    all_.add_warnings(absl::StrCat("kept only the first ", model::kMaxProfiles,
                                   " profiles, which is the limit of a run"));
  }
  profile::FitProfiles(run);
}

// A report may come as a file for each class, and has one total for them all.
void ResultsJoiner::AddTests(v1::Run& report) {
  if (tests_ == nullptr) tests_ = std::make_unique<v1::Run>();
  for (v1::Measurement& test : *report.mutable_measurements()) {
    if (!model::IsTestTotal(test))
      *tests_->add_measurements() = std::move(test);
  }
}

void ResultsJoiner::AddRun(std::unique_ptr<v1::Run> run) {
  if (run->commit().empty()) {
    for (auto& [earlier, joined] : unnamed_) {
      if (earlier->environment() != run->environment()) continue;
      for (v1::Measurement& measurement : *run->mutable_measurements()) {
        *earlier->add_measurements() = std::move(measurement);
      }
      earlier->mutable_profiles()->MergeFrom(run->profiles());
      earlier->clear_request_id();
      joined = true;
      return;
    }
    unnamed_.push_back({run.get()});
  }
  all_.mutable_runs()->AddAllocated(run.release());
}

}  // namespace benchwatch::formats
