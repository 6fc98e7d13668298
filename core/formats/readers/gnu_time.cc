// GNU time's report, verbose or in its default two lines, and BusyBox's -v.
#include <optional>
#include <string>

#include "absl/strings/numbers.h"
#include "core/formats/registry.h"
#include "core/formats/syntax/affixes.h"
#include "core/formats/syntax/match.h"
#include "core/formats/syntax/numbers.h"
#include "core/model/series.h"

namespace benchwatch::formats {
namespace {

// From a line that ends in "1:02.50", or BusyBox's "1m 2.50s" or "1h 2m 03s".
double ElapsedSeconds(absl::string_view text) {
  static const LazyRE2 kBusyBox = {R"( (?:(\d+)h )?(\d+)m ([\d.]+)s$)"};
  std::string hours;
  std::string minutes;
  std::string seconds;
  if (!Holds(text, kBusyBox, &hours, &minutes, &seconds)) {
    return ClockToSeconds(text.substr(text.rfind(' ') + 1));
  }
  return 3600 * ToDouble("0" + hours) + 60 * ToDouble(minutes) +
         ToDouble(seconds);
}

class GnuTimeReader : public Reader {
 public:
  using Reader::Reader;

  void Read(const Line& line) override {
    const absl::string_view text = line.trimmed;
    // The command's own last line may lack its end.
    constexpr absl::string_view kStart = "Command ";
    if (const size_t start = text.find(kStart); start != text.npos) {
      ReadCommand(text.substr(start + kStart.size()));
    } else if (report_.command) {
      ReadField(text, line.number);
    } else if (HasSuffix(text, "maxresident)k")) {
      ReadShortReport(line);
    }
  }

  void Finish() override {
    if (!report_.command) return;
    const Name wall{.benchmark = out().NameOr(*report_.command),
                    .metric = model::kWallTime,
                    .unit = "s"};
    Add(wall, report_.wall);
    Add(wall.Auxiliary("user_time", "s"), report_.user);
    Add(wall.Auxiliary("system_time", "s"), report_.system);
    Add(wall.Auxiliary("peak_memory", "KiB"), report_.memory);
    report_ = {};
  }

 private:
  struct Report {
    std::optional<std::string> command;
    std::optional<Number> wall;
    std::optional<Number> user;
    std::optional<Number> system;
    std::optional<Number> memory;
    int exit_code = 0;
    int signal = 0;
  };

  void ReadCommand(absl::string_view text) {
    static const LazyRE2 kTimed = {R"re(being timed: "(.+?)"?)re"};
    static const LazyRE2 kExited = {R"(exited with non-zero status (\d+))"};
    static const LazyRE2 kKilled = {R"(terminated by signal (\d+))"};
    std::string command;
    int number = 0;
    if (Matches(text, kTimed, &command)) {
      Finish();
      report_.command = command;
    } else if (Matches(text, kExited, &number)) {
      Finish();
      report_.exit_code = number;
    } else if (Matches(text, kKilled, &number)) {
      Finish();
      report_.signal = number;
    }
  }

  void ReadField(absl::string_view text, int64_t line) {
    const absl::string_view value = text.substr(text.rfind(' ') + 1);
    if (HasPrefix(text, "User time (seconds):")) {
      report_.user = {ToDouble(value), line};
    } else if (HasPrefix(text, "System time (seconds):")) {
      report_.system = {ToDouble(value), line};
    } else if (HasPrefix(text, "Elapsed (wall clock) time")) {
      report_.wall = {ElapsedSeconds(text), line};
    } else if (HasPrefix(text, "Maximum resident set size (kbytes):")) {
      report_.memory = {ToDouble(value), line};
    } else if (HasPrefix(text, "Exit status:") &&
               absl::SimpleAtoi(value, &report_.exit_code)) {
      Finish();
    }
  }

  void ReadShortReport(const Line& line) {
    static const LazyRE2 kReport = {
        R"((\d+\.\d\d)user (\S+)system (\S+)elapsed .* (\d+)maxresident)"};
    std::string user;
    std::string system;
    std::string wall;
    std::string memory;
    if (!Holds(line.trimmed, kReport, &user, &system, &wall, &memory)) return;
    report_.command = "command";
    report_.wall = {ClockToSeconds(wall), line.number};
    report_.user = {ToDouble(user), line.number};
    report_.system = {ToDouble(system), line.number};
    report_.memory = {ToDouble(memory), line.number};
    Finish();
  }

  void Add(const Name& name, std::optional<Number> number) {
    if (!number) return;
    if (report_.exit_code == 0 && report_.signal == 0) {
      out().AddTrial(name, {*number});
      return;
    }
    v1::Trial& trial = *out().AddTrial(name, {*number}, v1::STATUS_FAILED);
    trial.set_signal(report_.signal);
    if (report_.signal == 0) trial.set_exit_code(report_.exit_code);
  }

  Report report_;
};

}  // namespace

const LogFormat kGnuTime = {"gnu-time", MakeReader<GnuTimeReader>};

}  // namespace benchwatch::formats
