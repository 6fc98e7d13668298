// Standard output, for answers, and standard error, for all else.
#ifndef CLIENTS_CLI_TERMINAL_CONSOLE_H_
#define CLIENTS_CLI_TERMINAL_CONSOLE_H_

#include <string>

#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "core/report/page.h"

namespace benchwatch::cli {

// The value of an environment variable; empty if it is not set.
std::string GetVariable(const char* name);

class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { ClearProgress(); }

  // Standard output's colour and width.
  const report::Terminal& terminal() const { return out_; }
  // Whether a person watches standard output.
  bool interactive() const { return out_is_terminal_; }

  // These two write `text` as it is, so it must come from a Page or be JSON.
  void Print(absl::string_view text);
  void PrintToStderr(absl::string_view text);
  // False if standard output lost something, as on a full disk.
  bool printed_all() const { return printed_all_; }

  // These take any text, and write to standard error.
  void Note(absl::string_view message);
  void Warn(absl::string_view message);
  template <typename Messages>
  void WarnOfEach(const Messages& messages) {
    for (const std::string& message : messages) Warn(message);
  }
  // The first line is the error, and any others are advice.
  void PrintError(absl::string_view message);

  // One line that the next output replaces; nothing unless on a terminal.
  // `share` from 0 to 1 adds a bar, and calls with one may be frequent.
  void ShowProgress(absl::string_view activity, double share = -1);
  void ClearProgress();

 private:
  void PrintLabelled(const report::Text& label, absl::string_view message);

  bool out_is_terminal_;
  bool err_is_terminal_;
  report::Terminal out_;
  report::Terminal err_;
  bool printed_all_ = true;
  bool progress_shown_ = false;
  absl::Time next_progress_ = absl::InfinitePast();
};

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_TERMINAL_CONSOLE_H_
