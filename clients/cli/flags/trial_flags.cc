#include "clients/cli/flags/trial_flags.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "clients/cli/session.h"
#include "clients/measure/checksum.h"
#include "core/model/text.h"
#include "core/model/validate.h"
#include "core/report/page.h"
#include "core/secrets/secrets.h"

namespace benchwatch::cli {

void AddTrialFlags(Flags& flags, measure::TrialPlan* plan) {
  flags.AddDuration("--timeout TIME",
                    "End a trial's whole process group after this long.",
                    &plan->process.timeout);
  flags.AddList("--results FILE",
                "Read this file, which each trial must write anew; - is the "
                "command's output. Repeatable.",
                &plan->result_files);
  flags.AddSwitch("--time-only", "Do not look for results in the output.",
                  &plan->time_only);
  flags.AddCustom("--checksum SHA256",
                  "Fail a trial unless its standard output has this checksum.",
                  [plan](const std::string& text) {
                    plan->checksum = absl::AsciiStrToLower(text);
                    return text.size() == measure::Checksum::kDigits &&
                                   std::ranges::all_of(text,
                                                       absl::ascii_isxdigit)
                               ? absl::OkStatus()
                               : absl::InvalidArgumentError(
                                     "expected the 64 hexadecimal digits that "
                                     "sha256sum prints");
                  });
  flags.AddText("--checksum-of FILE",
                "Check this file instead, which each trial must write anew.",
                &plan->checksum_file);
}

void AddMethodFlags(Flags& flags, measure::TrialMethod* method) {
  flags.AddSwitch("--count",
                  "Count instructions instead of timing. A busy machine does "
                  "not disturb that.",
                  &method->count);
  flags.AddChoice<measure::CounterKind>(
      "--counter NAME",
      "Count with hardware or valgrind (hardware if the machine has counters). "
      "Implies --count.",
      {{"hardware", measure::CounterKind::kHardware},
       {"valgrind", measure::CounterKind::kValgrind}},
      &method->counter);
  flags.AlsoSet("--counter", &method->count);
  flags.AddSwitch("--profile",
                  "Record where the time goes, in one more trial of each "
                  "benchmark: with perf, or with valgrind for --count.",
                  &method->profile);
  flags.AddSwitch("--no-filter",
                  "Keep running all of a harness's benchmarks, not just the "
                  "undecided ones.",
                  &method->no_filter);
}

absl::Status CheckTrialPlan(const measure::TrialPlan& plan,
                            absl::string_view usage) {
  if (plan.process.words.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("no command was given\nWrite it last: benchwatch ", usage,
                     " -- COMMAND"));
  }
  if (plan.process.timeout == absl::ZeroDuration()) {
    return absl::InvalidArgumentError(
        "--timeout must be above 0, such as --timeout 10m");
  }
  if (plan.time_only && plan.RequiresResults()) {
    return absl::InvalidArgumentError(
        "--time-only reads no results, so it cannot be used with --results, "
        "--format or a pattern; leave out one or the other");
  }
  if (plan.checksum.empty() && !plan.checksum_file.empty()) {
    return absl::InvalidArgumentError(
        "--checksum-of needs --checksum, with the SHA-256 that the file must "
        "have");
  }
  return absl::OkStatus();
}

std::string NameOfCommand(const Arguments& words) {
  secrets::Masker masker = secrets::Masker::OfEnvironment();
  masker.LearnCommand(words);
  const auto append = [&masker](std::string* name, const std::string& word) {
    name->append(ShellWord(masker.MaskCommand(word)));
  };
  return model::ToStorableText(
      masker.MaskCommand(absl::StrJoin(words, " ", append)),
      model::kMaxTextBytes);
}

void ShowLastOutput(const v1::Trial& process, Console& console) {
  if (process.has_exit_code() && process.exit_code() == 0) return;
  constexpr size_t kLines = 15;
  std::vector<absl::string_view> lines = absl::StrSplit(
      process.output(), absl::ByAnyChar("\r\n"), absl::SkipWhitespace());
  if (lines.size() > kLines) lines.erase(lines.begin(), lines.end() - kLines);
  report::Page page({});
  for (const absl::string_view line : lines) {
    page.AddLine(report::Text("| ").Add(line), /*indent=*/2);
  }
  console.PrintToStderr(page.text());
}

}  // namespace benchwatch::cli
