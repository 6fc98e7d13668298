#include "core/model/validate.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"

namespace benchwatch::model {
namespace {

// Cold, so that the checks around it stay small enough to be inlined.
template <typename... Parts>
[[gnu::cold, gnu::noinline]] absl::Status Refuse(const Parts&... message) {
  return absl::InvalidArgumentError(absl::StrCat(message...));
}

template <typename... Parts>
absl::Status Require(bool holds, const Parts&... message) {
  return holds ? absl::OkStatus() : Refuse(message...);
}

absl::Status CheckText(absl::string_view field, absl::string_view text,
                       size_t max_bytes) {
  RETURN_IF_ERROR(Require(text.size() <= max_bytes, field, " has ", text.size(),
                          " bytes; the limit is ", max_bytes,
                          ", so shorten it"));
  return Require(IsStorableText(text), field,
                 " holds a NUL or bytes that are not UTF-8; remove them, or "
                 "convert the text to UTF-8");
}

absl::Status CheckNames(
    std::initializer_list<std::pair<absl::string_view, absl::string_view>>
        fields) {
  for (const auto& [field, text] : fields) {
    RETURN_IF_ERROR(CheckText(field, text, kMaxNameBytes));
  }
  return absl::OkStatus();
}

absl::Status CheckCount(absl::string_view what, int64_t count, int64_t limit,
                        absl::string_view remedy = "Send fewer") {
  return Require(count <= limit, "it has ", count, " ", what, "; the limit is ",
                 limit, ". ", remedy);
}

absl::Status CheckMap(absl::string_view field, const StringMap& map) {
  RETURN_IF_ERROR(CheckCount(field, map.size(), kMaxMapEntries));
  for (const auto& [key, value] : map) {
    RETURN_IF_ERROR(Require(!key.empty(), field,
                            " has an empty key; name the entry or remove it"));
    RETURN_IF_ERROR(At(field, CheckText("a key", key, kMaxNameBytes)));
    RETURN_IF_ERROR(At(field, CheckText(key, value, kMaxTextBytes)));
  }
  return absl::OkStatus();
}

absl::Status CheckTime(absl::string_view field,
                       const google::protobuf::Timestamp& time) {
  constexpr int64_t kYear10000 = 253'402'300'800;
  return Require(time.seconds() >= 0 && time.seconds() < kYear10000 &&
                     time.nanos() >= 0 && time.nanos() < 1'000'000'000,
                 field, " is not a time between the years 1970 and 9999");
}

absl::Status CheckTrial(const v1::Trial& trial) {
  constexpr int64_t kMaxLimitSeconds = 1'000'000'000;
  const google::protobuf::Duration& limit = trial.limit();
  RETURN_IF_ERROR(
      Require(v1::Status_IsValid(trial.status()),
              "a trial has an unknown status; use a value of the Status enum"));
  RETURN_IF_ERROR(Require(
      limit.seconds() >= 0 && limit.seconds() <= kMaxLimitSeconds &&
          limit.nanos() >= 0 && limit.nanos() < 1'000'000'000,
      "a trial's limit must be from 0 to ", kMaxLimitSeconds, " seconds"));
  return CheckText("a trial's output", trial.output(), kMaxOutputBytes);
}

absl::Status CheckMeasurement(const v1::Measurement& measurement) {
  RETURN_IF_ERROR(Require(!measurement.benchmark().empty(),
                          "benchmark is empty; give it a name"));
  RETURN_IF_ERROR(
      CheckText("benchmark", measurement.benchmark(), kMaxTextBytes));
  RETURN_IF_ERROR(CheckText("suite", measurement.suite(), kMaxTextBytes));
  RETURN_IF_ERROR(CheckNames(
      {{"metric", measurement.metric()}, {"unit", measurement.unit()}}));
  RETURN_IF_ERROR(CheckMap("parameters", measurement.parameters()));
  RETURN_IF_ERROR(Require(v1::Status_IsValid(measurement.status()) &&
                              v1::Direction_IsValid(measurement.direction()),
                          "its status or direction is unknown; use values of "
                          "the Status and Direction enums"));
  for (const v1::Trial& trial : measurement.trials()) {
    RETURN_IF_ERROR(CheckTrial(trial));
  }
  for (const v1::Trial& trial : measurement.base_trials()) {
    RETURN_IF_ERROR(CheckTrial(trial));
  }
  return absl::OkStatus();
}

absl::Status CheckPlaceInHistory(const v1::Run& run) {
  const v1::PullRequest& pull = run.pull_request();
  RETURN_IF_ERROR(
      Require(!run.commit().empty(),
              "the run names no commit; set its commit (--commit)"));
  RETURN_IF_ERROR(Require(!run.has_pull_request() || pull.number() > 0,
                          "the pull request's number must be above 0"));
  RETURN_IF_ERROR(CheckNames({{"commit", run.commit()},
                              {"branch", run.branch()},
                              {"default_branch", run.default_branch()},
                              {"target_branch", pull.target_branch()},
                              {"base_commit", pull.base_commit()},
                              {"head_commit", pull.head_commit()},
                              {"paired_base", run.paired_base()}}));
  RETURN_IF_ERROR(CheckCount("ancestors", run.ancestry_size(), kMaxAncestry));
  for (const v1::Commit& commit : run.ancestry()) {
    if (absl::Status status = ValidateCommit(commit); !status.ok()) {
      return At(absl::StrCat("commit ", Quote(commit.revision())), status);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckOrigin(const v1::Run& run) {
  RETURN_IF_ERROR(Require(
      !run.environment().empty(),
      "the run names no environment; set its environment (--environment)"));
  RETURN_IF_ERROR(CheckNames({{"request_id", run.request_id()},
                              {"environment", run.environment()},
                              {"job", run.job()},
                              {"build", run.build()},
                              {"cpu_model", run.hardware().cpu_model()},
                              {"architecture", run.hardware().architecture()},
                              {"kernel", run.hardware().kernel()}}));
  RETURN_IF_ERROR(Require(!run.has_exclusion(),
                          "exclusion is output only; leave it unset"));
  RETURN_IF_ERROR(Require(run.attempt() >= 0, "attempt must not be negative"));
  RETURN_IF_ERROR(
      Require((run.shard() == 0 && run.shard_count() == 0) ||
                  (run.shard() >= 1 && run.shard() <= run.shard_count()),
              "shard ", run.shard(), " of ", run.shard_count(),
              " does not exist; shards count from 1"));
  RETURN_IF_ERROR(CheckTime("start_time", run.start_time()));
  RETURN_IF_ERROR(CheckMap("labels", run.labels()));
  RETURN_IF_ERROR(CheckMap("variables", run.variables()));
  RETURN_IF_ERROR(CheckMap("links", run.links()));
  for (const auto& [name, link] : run.links()) {
    RETURN_IF_ERROR(
        Require(absl::StartsWithIgnoreCase(link, "https://") ||
                    absl::StartsWithIgnoreCase(link, "http://"),
                "the link ", Quote(name),
                " is not HTTP or HTTPS; start it with https:// or http://"));
  }
  return absl::OkStatus();
}

absl::Status CheckCallTree(const v1::Profile& profile) {
  const int nodes = profile.node_costs_size();
  RETURN_IF_ERROR(CheckCount("nodes", std::max(nodes, profile.functions_size()),
                             kMaxProfileNodes,
                             "Submit the profiler's own file, which is cut to "
                             "fit"));
  RETURN_IF_ERROR(Require(profile.node_functions_size() == nodes &&
                              profile.node_depths_size() == nodes,
                          "its node lists differ in length; give each node a "
                          "function, a depth and a cost"));
  int deepest_allowed = 0;
  for (int i = 0; i < nodes; ++i) {
    const int depth = profile.node_depths(i);
    const int function = profile.node_functions(i);
    RETURN_IF_ERROR(Require(
        function >= 0 && function < profile.functions_size() && depth >= 0 &&
            depth <= deepest_allowed && depth < kMaxProfileDepth,
        "a node has no function or no caller; list the nodes depth-first, at "
        "most ",
        kMaxProfileDepth, " deep"));
    deepest_allowed = depth + 1;
  }
  return absl::OkStatus();
}

absl::Status CheckProfiles(const v1::Run& run) {
  RETURN_IF_ERROR(CheckCount("profiles", run.profiles_size(), kMaxProfiles));
  for (int i = 0; i < run.profiles_size(); ++i) {
    RETURN_IF_ERROR(
        At(absl::StrCat("profile ", i + 1), ValidateProfile(run.profiles(i))));
  }
  return CheckCount("bytes of profiles", ProfileBytes(run), kMaxProfileBytes);
}

}  // namespace

absl::Status ValidateProfile(const v1::Profile& profile) {
  RETURN_IF_ERROR(CheckText("suite", profile.suite(), kMaxTextBytes));
  RETURN_IF_ERROR(CheckText("benchmark", profile.benchmark(), kMaxTextBytes));
  RETURN_IF_ERROR(CheckMap("parameters", profile.parameters()));
  RETURN_IF_ERROR(CheckNames({{"unit", profile.unit()}}));
  for (const std::string& name : profile.functions()) {
    RETURN_IF_ERROR(CheckNames({{"a function's name", name}}));
  }
  // Sums and ratios of these stay finite.
  const auto is_amount = [](double amount) {
    return amount == 0 || (amount >= 1e-30 && amount <= 1e30);
  };
  RETURN_IF_ERROR(Require(
      is_amount(profile.period()) && is_amount(profile.operations()) &&
          std::ranges::all_of(profile.node_costs(), is_amount),
      "a cost, its period or its operations are out of range; give 0, or a "
      "number between 1e-30 and 1e30"));
  return CheckCallTree(profile);
}

size_t ProfileBytes(const v1::Run& run) {
  size_t bytes = 0;
  for (const v1::Profile& profile : run.profiles()) {
    bytes += profile.ByteSizeLong();
  }
  return bytes;
}

absl::Status ValidateProjectName(absl::string_view name) {
  constexpr size_t kMaxProjectBytes = 100;
  RETURN_IF_ERROR(Require(!name.empty(),
                          "no project is named; give the name of a project"));
  const bool plain = std::ranges::all_of(name, [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("._-/", c);
  });
  return Require(plain && name.size() <= kMaxProjectBytes, "the project name ",
                 Quote(name), " must be at most ", kMaxProjectBytes,
                 " letters, digits, '.', '_', '-' or '/'");
}

absl::Status ValidateCommit(const v1::Commit& commit) {
  RETURN_IF_ERROR(Require(!commit.revision().empty(),
                          "revision is empty; give the hash of the commit"));
  RETURN_IF_ERROR(CheckNames(
      {{"revision", commit.revision()}, {"author", commit.author()}}));
  RETURN_IF_ERROR(CheckText("subject", commit.subject(), kMaxTextBytes));
  RETURN_IF_ERROR(CheckTime("time", commit.time()));
  RETURN_IF_ERROR(CheckCount("parents", commit.parents_size(), kMaxMapEntries));
  for (const std::string& parent : commit.parents()) {
    RETURN_IF_ERROR(Require(
        !parent.empty(), "a parent is empty; give its hash or leave it out"));
    RETURN_IF_ERROR(Require(
        parent != commit.revision(),
        "it is its own parent; give the commit before it as the parent"));
    RETURN_IF_ERROR(CheckNames({{"a parent", parent}}));
  }
  RETURN_IF_ERROR(CheckCount("tags", commit.tags_size(), kMaxMapEntries));
  for (const std::string& tag : commit.tags()) {
    RETURN_IF_ERROR(CheckNames({{"a tag", tag}}));
  }
  return absl::OkStatus();
}

absl::Status MeasurementValidator::Check(const v1::Measurement& measurement) {
  ++count_;
  if (absl::Status status = CheckMeasurement(measurement); !status.ok()) {
    return At(absl::StrCat("measurement ", count_, " (",
                           Quote(measurement.benchmark()), ")"),
              status);
  }
  for (const auto* trials :
       {&measurement.trials(), &measurement.base_trials()}) {
    for (const v1::Trial& trial : *trials) {
      samples_ += std::max(1, trial.samples_size());
    }
  }
  return absl::OkStatus();
}

absl::Status MeasurementValidator::Finish() const {
  RETURN_IF_ERROR(Require(count_ > 0,
                          "the run has no measurements; check that the "
                          "benchmarks ran and wrote results"));
  RETURN_IF_ERROR(CheckCount("measurements", count_, kMaxMeasurements,
                             "Split it into several runs"));
  return CheckCount("samples", samples_, kMaxSamples,
                    "Record fewer iterations, or split it into several runs");
}

absl::Status ValidateMeasurements(const v1::Run& run) {
  MeasurementValidator validator;
  for (const v1::Measurement& measurement : run.measurements()) {
    RETURN_IF_ERROR(validator.Check(measurement));
  }
  RETURN_IF_ERROR(validator.Finish());
  return CheckProfiles(run);
}

absl::Status ValidateTrialCount(const v1::Measurement& measurement) {
  const int trials = measurement.trials_size() + measurement.base_trials_size();
  if (trials <= kMaxTrials) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      Quote(measurement.benchmark()), " has ", trials, " trials; the limit is ",
      kMaxTrials,
      ". Give the iterations of one process as samples of one trial"));
}

absl::Status ValidateRenames(const v1::Run& run) {
  constexpr int kMaxRenames = 1000;
  RETURN_IF_ERROR(CheckCount("renames", run.renames_size(), kMaxRenames));
  for (const v1::ProposedRename& rename : run.renames()) {
    for (const std::string* name :
         {&rename.from_suite(), &rename.from_benchmark(), &rename.to_suite(),
          &rename.to_benchmark()}) {
      RETURN_IF_ERROR(CheckText("a name in a rename", *name, kMaxTextBytes));
    }
  }
  return absl::OkStatus();
}

absl::Status ValidateRunHeader(const v1::Run& run) {
  RETURN_IF_ERROR(CheckPlaceInHistory(run));
  RETURN_IF_ERROR(CheckOrigin(run));
  RETURN_IF_ERROR(CheckProfiles(run));
  return ValidateRenames(run);
}

absl::Status ValidateRun(const v1::Run& run) {
  RETURN_IF_ERROR(ValidateRunHeader(run));
  RETURN_IF_ERROR(ValidateMeasurements(run));
  for (const v1::Measurement& measurement : run.measurements()) {
    RETURN_IF_ERROR(ValidateTrialCount(measurement));
  }
  return absl::OkStatus();
}

}  // namespace benchwatch::model
