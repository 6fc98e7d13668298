// Where a reader puts what it finds, and what it has to say about the rest.
#ifndef CORE_FORMATS_COLLECTOR_H_
#define CORE_FORMATS_COLLECTOR_H_

#include <any>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "benchwatch/v1/run.pb.h"
#include "core/formats/completion.h"
#include "core/formats/read.h"

namespace benchwatch::formats {

// A number, and the line that it stands on.
struct Number {
  double value = 0;
  int64_t line = 0;
};

// The series that a number belongs to. The unit is as the file writes it.
struct Name {
  std::string suite;
  std::string benchmark;
  std::map<std::string, std::string> parameters;
  std::string metric;
  std::string unit;
  v1::Direction direction = v1::DIRECTION_UNSPECIFIED;
  bool auxiliary = false;

  // Another metric of the same benchmark, which does not gate.
  Name Auxiliary(absl::string_view other_metric, absl::string_view other_unit,
                 v1::Direction better = v1::DIRECTION_UNSPECIFIED) const;
};

// Keeps apart the different items of one report that a tool calls the same.
class DistinctNames {
 public:
  // `name`, with " #2" and so on after the benchmark if it came before.
  Name Take(Name name);

 private:
  absl::flat_hash_map<std::string, int> times_taken_;
};

// Numbers that are not finite are dropped with a warning. The first failure
// sticks, so a reader need not stop at it.
class Collector {
 public:
  explicit Collector(const ReadOptions& options) : options_(options) {}

  const ReadOptions& options() const { return options_; }
  // The benchmark's name that the user gave, else `fallback`.
  std::string NameOr(absl::string_view fallback) const {
    return options_.name.empty() ? std::string(fallback) : options_.name;
  }

  // Later numbers go to a new run. Without a call, there is one run.
  v1::Run& StartRun();
  // The run that numbers go to now.
  v1::Run& CurrentRun() { return run_ == nullptr ? StartRun() : *run_; }
  // Adds a run that is complete.
  void AddRun(v1::Run run);

  // Has `read` start and fill each of `count` runs, in a collector that it is
  // given, on all cores. The outcome is that of reading them here in turn.
  // `numbers` is about how many they hold together.
  void AddRuns(size_t count, size_t numbers,
               absl::FunctionRef<void(size_t run, Collector&)> read);

  // Makes AddRuns complete and pack each run at once, so that a long history is
  // never held as messages.
  void PackRuns() { packed_ = std::make_unique<PackedPart>(); }
  // Null unless PackRuns was called.
  PackedPart* packed() { return packed_.get(); }

  // Later samples come from another process.
  void EndTrials() { ++process_; }

  // A tool's summary. Should the series come again, each is a trial.
  void AddSummary(const Name& name, Number summary);
  // One more iteration of the series' last trial.
  void AddSample(const Name& name, Number sample);
  // One process and its iterations. Null if it is OK and has no finite sample.
  v1::Trial* AddTrial(const Name& name, absl::Span<const Number> samples,
                      v1::Status status = v1::STATUS_OK);
  // A test's result: its time if it has one, and what it said if it failed.
  void AddTest(const Name& name, v1::Status status, Number time,
               absl::string_view output);
  // A trial that gave no number: it failed, timed out or was skipped.
  v1::Trial& AddOutcome(const Name& name, v1::Status status,
                        absl::string_view output = {});

  // Makes all metrics gate for each benchmark of the current run that lacks its
  // format's main one.
  void GateWhereNothingDoes();

  // Warnings with one `reason` are counted together. `example` is the text at
  // fault, which is shown for the first of them.
  void Warn(int64_t line, absl::string_view reason,
            absl::string_view example = {});
  // The input is in this reader's format, and is wrong. Line 0 names none.
  void Fail(int64_t line, absl::string_view message);
  // The input is past a limit, so that reading must stop.
  void Refuse(int64_t line, absl::string_view what, int64_t limit);
  // Explains an input in which no reader finds results. The highest weight
  // wins.
  void Hint(int64_t line, absl::string_view message, int64_t weight);
  // Records that `format` is among those read.
  void NoteFormat(absl::string_view format);
  // For what the report says of its machine, in the tool's own spelling.
  v1::Hardware& hardware() { return hardware_; }

  // What a format's reader keeps from one document of the input to the next.
  std::any& reader_state() { return reader_state_; }

  const absl::Status& status() const { return status_; }
  bool refused() const { return refused_; }
  const std::string& hint() const { return hint_; }
  int64_t hint_weight() const { return hint_weight_; }
  const std::vector<std::string>& formats() const { return formats_; }
  std::vector<std::string> Warnings() const;
  bool HasResults() const { return entries_ > 0; }
  // For last changes: nothing may be added after one.
  google::protobuf::RepeatedPtrField<v1::Run>& runs() { return runs_; }

 private:
  struct Warning {
    std::string reason;
    std::string text;
    int64_t count = 0;
    std::vector<int64_t> first_lines;
  };

  struct Slot {
    v1::Measurement* measurement = nullptr;
    // The process whose samples go to its last trial.
    int64_t process = -1;
  };

  void ReadRuns(size_t begin, size_t end,
                absl::FunctionRef<void(size_t run, Collector&)> read);
  void Append(Collector& part);
  void AddWarning(Warning more);
  Slot& FindSlot(const Name& name);
  v1::Measurement& Find(const Name& name) {
    return *FindSlot(name).measurement;
  }
  v1::Trial& NewTrial(v1::Measurement& measurement);
  bool Accept(const Name& name, Number number);
  void CountEntries(int64_t count);

  const ReadOptions& options_;
  google::protobuf::RepeatedPtrField<v1::Run> runs_;
  v1::Run* run_ = nullptr;
  std::unique_ptr<PackedPart> packed_;
  absl::flat_hash_map<std::string, Slot> by_name_;
  int64_t process_ = 0;
  int64_t entries_ = 0;
  int64_t samples_ = 0;
  std::vector<Warning> warnings_;
  absl::flat_hash_map<std::string, size_t> warning_by_reason_;
  absl::Status status_;
  bool refused_ = false;
  std::string hint_;
  int64_t hint_weight_ = 0;
  std::vector<std::string> formats_;
  v1::Hardware hardware_;
  std::any reader_state_;
};

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_COLLECTOR_H_
