#include "clients/cli/terminal/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"

namespace benchwatch::cli {
namespace {

bool IsCapableTerminal(int descriptor) {
  return isatty(descriptor) == 1 && GetVariable("TERM") != "dumb";
}

report::Terminal ProbeTerminal(int descriptor, bool is_terminal) {
  report::Terminal terminal{.color =
                                is_terminal && GetVariable("NO_COLOR").empty()};
  winsize size{};
  if (is_terminal && ioctl(descriptor, TIOCGWINSZ, &size) == 0) {
    terminal.columns = size.ws_col;
  }
  if (int columns = 0;
      absl::SimpleAtoi(GetVariable("COLUMNS"), &columns) && columns > 0) {
    terminal.columns = columns;
  }
  return terminal;
}

bool WriteAll(absl::string_view text, std::FILE* stream) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
         std::fflush(stream) == 0;
}

report::Text ProgressBar(double share) {
  constexpr int kCells = 20;
  share = std::min(share, 1.0);
  report::Text bar;
  for (int cell = 1; cell <= kCells; ++cell) {
    const bool done = cell <= share * kCells;
    bar.Add(done ? "━" : "─",
            done ? report::Tone::kAccent : report::Tone::kFaint);
  }
  return bar.Add(absl::StrCat(" ", static_cast<int>(share * 100), "%"));
}

}  // namespace

std::string GetVariable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

Console::Console()
    : out_is_terminal_(IsCapableTerminal(STDOUT_FILENO)),
      err_is_terminal_(IsCapableTerminal(STDERR_FILENO)),
      out_(ProbeTerminal(STDOUT_FILENO, out_is_terminal_)),
      err_(ProbeTerminal(STDERR_FILENO, err_is_terminal_)) {}

void Console::Print(absl::string_view text) {
  ClearProgress();
  printed_all_ &= WriteAll(text, stdout);
}

void Console::PrintToStderr(absl::string_view text) {
  ClearProgress();
  WriteAll(text, stderr);
}

void Console::Note(absl::string_view message) { PrintLabelled({}, message); }

void Console::Warn(absl::string_view message) {
  PrintLabelled({"warning: ", report::Tone::kCaution}, message);
}

void Console::PrintError(absl::string_view message) {
  PrintLabelled({"error: ", report::Tone::kBad}, message);
}

void Console::PrintLabelled(const report::Text& label,
                            absl::string_view message) {
  report::Page page(err_);
  for (const absl::string_view line : absl::StrSplit(message, '\n')) {
    if (page.text().empty()) {
      page.AddLine(report::Text(label).Add(line));
    } else if (absl::StartsWith(line, " ")) {
      page.AddLine(line, 2);  // A command to copy.
    } else {
      page.AddParagraph(line, 2);
    }
  }
  PrintToStderr(page.text());
}

void Console::ShowProgress(absl::string_view activity, double share) {
  if (!err_is_terminal_) return;
  report::Text line(activity);
  if (share >= 0) {
    if (absl::Now() < next_progress_) return;
    next_progress_ = absl::Now() + absl::Milliseconds(80);
    line.Add(" ").Append(ProgressBar(share));
  } else {
    line.Add("…");
  }
  // A line that wrapped could not be erased.
  if (err_.columns > 2) line = line.Shortened(err_.columns - 1);
  WriteAll(absl::StrCat("\r", line.Render(err_.color), "\x1b[K"), stderr);
  progress_shown_ = true;
}

void Console::ClearProgress() {
  if (progress_shown_) WriteAll("\r\x1b[K", stderr);
  progress_shown_ = false;
}

}  // namespace benchwatch::cli
