#include "core/formats/readers/crash_watch.h"

#include "core/formats/syntax/match.h"

namespace benchwatch::formats {

bool CrashWatch::Check(const Line& line) {
  static const LazyRE2 kCrash = {
      // Shells and make.
      R"((?:^|: +\d+ |\] )(?:Killed|Aborted|Abort trap|Terminated|Bus error)"
      R"(|Segmentation fault|Illegal instruction|Floating point exception))"
      R"((?:$|: \d| +\(core dumped\)|  ))"
      // C and C++.
      R"(|^terminate called |^libc\+\+abi\S*: terminating|: Assertion .* failed\.$)"
      R"(|^==\d+== ?ERROR: \w+Sanitizer)"
      // Dart, Node.js and Ruby.
      R"(|^Unhandled exception:$|^Node\.js v\d+\.[\d.]+$|^FATAL ERROR: |: \[BUG\] )"};
  if (!Holds(line.trimmed, kCrash)) return false;
  last_line_ = 0;
  return true;
}

}  // namespace benchwatch::formats
