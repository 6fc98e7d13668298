// Finds the crash of a program whose report has no last line to miss.
#ifndef CORE_FORMATS_READERS_CRASH_WATCH_H_
#define CORE_FORMATS_READERS_CRASH_WATCH_H_

#include <cstdint>

#include "core/formats/syntax/lines.h"

namespace benchwatch::formats {

// A crash long after a report's last line is more likely another program's, so
// only the next few lines count.
class CrashWatch {
 public:
  // `line` is of the report.
  void NoteReport(const Line& line) { last_line_ = line.number + kLinesAfter; }
  bool IsNearReport(const Line& line) const {
    return line.number <= last_line_;
  }
  // True for the first line near the report in which a shell or a runtime tells
  // of a crash.
  bool Sees(const Line& line) { return IsNearReport(line) && Check(line); }

 private:
  static constexpr int64_t kLinesAfter = 30;

  bool Check(const Line& line);

  int64_t last_line_ = 0;
};

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_READERS_CRASH_WATCH_H_
