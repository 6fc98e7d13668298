// What `perf script` prints. A sample is a heading, and then its frames from
// the innermost on. Without call stacks, its one frame ends the heading.
//
//   bench  9302 [001] 25703.658049:    1001001 cpu-clock:u:
//               11c9 Tokenizer::Copy+0x19 (/work/bench)
//               1260 main+0x20 (/work/bench)
#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/formats/profiles/read_profile.h"
#include "core/formats/profiles/skipped_lines.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/profile/call_tree.h"
#include "core/profile/names.h"

namespace benchwatch::formats {
namespace {

bool ConsistsOf(absl::string_view word, absl::string_view characters) {
  return !word.empty() &&
         word.find_first_not_of(characters) == absl::string_view::npos;
}

bool IsDecimal(absl::string_view word) {
  return ConsistsOf(word, "0123456789");
}

bool IsPerfTime(absl::string_view word) {
  return absl::ConsumeSuffix(&word, ":") && absl::StrContains(word, '.') &&
         ConsistsOf(word, "0123456789.");
}

struct PerfHeading {
  // Empty or 0 where `perf script -F` left them out.
  absl::string_view event;
  double period = 0;
  // What follows them.
  absl::string_view rest;
};

// "cycles" for "cycles:ppp:" and for "cpu_core/cycles/P:".
absl::string_view PlainEvent(absl::string_view event) {
  if (std::ranges::count(event, '/') == 2) {
    event.remove_prefix(event.find('/') + 1);
  }
  return event.substr(0, event.find_first_of(":/,"));
}

std::optional<PerfHeading> ParsePerfHeading(absl::string_view text) {
  const auto after = [text](absl::string_view word) {
    return text.substr(word.data() + word.size() - text.data());
  };
  std::optional<PerfHeading> heading;
  absl::string_view number;
  // Without a time, the number that follows the command is the process's id.
  int words = 0;
  for (const absl::string_view word :
       absl::StrSplit(text, ' ', absl::SkipEmpty())) {
    if (!heading && IsPerfTime(word)) {
      heading = {.rest = after(word)};
    } else if (word.back() == ':' && (heading || !number.empty())) {
      const bool has_period = heading || words != 2;
      heading = {.event = PlainEvent(word), .rest = after(word)};
      if (!has_period || !absl::SimpleAtod(number, &heading->period)) {
        heading->period = 0;
      }
      break;
    } else if (heading && (!number.empty() || !IsDecimal(word))) {
      break;
    }
    number = IsDecimal(word) && word.size() < 19 ? word : "";
    ++words;
  }
  return heading;
}

struct PerfFrame {
  absl::string_view symbol;
  absl::string_view object;
};

std::optional<PerfFrame> ParsePerfFrame(absl::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  const absl::string_view address = text.substr(0, text.find(' '));
  if (!ConsistsOf(address, "0123456789abcdef")) return std::nullopt;
  PerfFrame frame{.symbol = text.substr(address.size())};
  for (const char* opening : {" (/", " ([", " (inlined)", " ("}) {
    const size_t at = frame.symbol.rfind(opening);
    if (at == absl::string_view::npos || text.back() != ')') continue;
    frame.object = absl::StripSuffix(frame.symbol.substr(at + 2), ")");
    frame.symbol = frame.symbol.substr(0, at);
    break;
  }
  frame.symbol = absl::StripLeadingAsciiWhitespace(frame.symbol);
  // Each offset would be remembered as a symbol of its own.
  frame.symbol = frame.symbol.substr(0, frame.symbol.rfind("+0x"));
  return frame;
}

bool IsPerfScript(const InputStart& start) {
  const auto is_named_frame = [](absl::string_view text) {
    const std::optional<PerfFrame> frame = ParsePerfFrame(text);
    return frame && !frame->symbol.empty();
  };
  // Other logs have lines like these too, but hardly any others come here.
  size_t fitting = 0;
  size_t samples = 0;
  for (size_t i = 0; i < start.lines.size(); ++i) {
    const std::optional<PerfHeading> heading = ParsePerfHeading(start.lines[i]);
    if (heading || is_named_frame(start.lines[i])) ++fitting;
    if (heading && (is_named_frame(heading->rest) ||
                    (heading->rest.empty() && i + 1 < start.lines.size() &&
                     is_named_frame(start.lines[i + 1])))) {
      const bool has_time = std::ranges::any_of(
          std::vector<absl::string_view>(absl::StrSplit(start.lines[i], ' ')),
          IsPerfTime);
      if (heading->event.empty() ? heading->rest.empty()
                                 : has_time || heading->rest.empty() ||
                                       heading->rest.back() == ')') {
        ++samples;
      }
    }
  }
  return samples > 0 && 2 * fitting >= start.lines.size();
}

class PerfScriptReader {
 public:
  void Read(const Line& line) {
    if (line.trimmed.empty()) return EndSample();
    if (line.trimmed[0] == '#') return;
    if (!line.starts || !line.ends) return skipped_.Add(line);
    // A frame's line starts with a tab, unless the file was reformatted.
    const std::optional<PerfHeading> heading =
        line.text[0] == '\t' && in_sample_ ? std::nullopt
                                           : ParsePerfHeading(line.trimmed);
    if (heading) {
      EndSample();
      in_sample_ = true;
      if (!event_) event_ = std::string(heading->event);
      is_wanted_ = heading->event == *event_;
      has_other_events_ |= !is_wanted_;
      period_ = heading->period;
      own_frame_ = FunctionOf(heading->rest);
    } else if (!in_sample_) {
      skipped_.Add(line);
    } else if (const std::optional<int> function = FunctionOf(line.trimmed)) {
      constexpr size_t kMaxFrames = 10'000;
      if (stack_.size() < kMaxFrames) stack_.push_back(*function);
    }
  }

  ProfileFile Finish() && {
    EndSample();
    ProfileFile file;
    v1::Profile& profile = file.profile;
    tree_.WriteTo(profile);
    if (total_ == 0) return file;
    const bool is_clock =
        has_periods_ && (event_ == "cpu-clock" || event_ == "task-clock");
    const double divisor = is_clock ? 1e9 : 1;
    for (double& cost : *profile.mutable_node_costs()) cost /= divisor;
    // Where periods vary, this is the one that gives the same variance.
    profile.set_period(squares_ / total_ / divisor);
    profile.set_unit(is_clock ? "s"
                     : has_periods_ && !event_->empty()
                         ? model::ToStorableText(*event_, model::kMaxNameBytes)
                         : "samples");
    if (has_other_events_) {
      file.warnings.push_back(
          absl::StrCat("kept only the samples of ", model::Quote(*event_)));
    }
    skipped_.AddWarning("part of a sample", file.warnings);
    return file;
  }

 private:
  std::optional<int> FunctionOf(absl::string_view text) {
    const std::optional<PerfFrame> frame = ParsePerfFrame(text);
    if (!frame) return std::nullopt;
    return frame->symbol.empty() || frame->symbol == profile::kUnknownFunction
               ? tree_.Symbol(profile::NameOfObject(frame->object))
               : tree_.Symbol(frame->symbol);
  }

  void EndSample() {
    if (std::exchange(in_sample_, false) && is_wanted_) {
      if (stack_.empty() && own_frame_) stack_.push_back(*own_frame_);
      std::ranges::reverse(stack_);
      const double cost = std::max(1.0, period_);
      tree_.Add(stack_, cost);
      has_periods_ |= period_ > 0;
      total_ += cost;
      squares_ += cost * cost;
    }
    stack_.clear();
  }

  profile::CallTree tree_;
  SkippedLines skipped_;
  // That of the first sample.
  std::optional<std::string> event_;
  bool has_other_events_ = false;
  bool has_periods_ = false;
  // Of the samples' costs.
  double total_ = 0;
  double squares_ = 0;

  // The sample that is being read.
  bool in_sample_ = false;
  bool is_wanted_ = false;
  double period_ = 0;
  std::optional<int> own_frame_;
  std::vector<int> stack_;
};

absl::StatusOr<ProfileFile> ReadPerfScript(std::istream& input) {
  PerfScriptReader reader;
  RETURN_IF_ERROR(ForEachLine(input, [&](const Line& line) {
    reader.Read(line);
    return absl::OkStatus();
  }));
  return std::move(reader).Finish();
}

}  // namespace

const ProfileFormat kPerfScript = {"perf-script", IsPerfScript, ReadPerfScript};

}  // namespace benchwatch::formats
