#include "core/flags/flags.h"

#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace benchwatch {
namespace {

absl::Status Expect(bool holds, absl::string_view what) {
  return holds ? absl::OkStatus()
               : absl::InvalidArgumentError(absl::StrCat("expected ", what));
}

}  // namespace

void Flags::AlsoSet(const std::string& name, bool* target) {
  for (Flag& flag : list_) {
    if (flag.name != name) continue;
    flag.store = [target, store = flag.store](const std::string& value) {
      *target = true;
      return store(value);
    };
  }
}

std::optional<int64_t> ParseId(const std::string& text) {
  int64_t id = 0;
  if (!absl::SimpleAtoi(text, &id) || id <= 0) return std::nullopt;
  return id;
}

void Flags::AddCustom(const std::string& usage, std::string help,
                      std::function<absl::Status(const std::string&)> store) {
  std::pair<std::string, std::string> parts = absl::StrSplit(usage, ' ');
  Add({.name = std::move(parts.first),
       .value_name = std::move(parts.second),
       .help = std::move(help),
       .store = std::move(store)});
}

void Flags::Add(Flag flag) {
  flag.heading = heading_;
  list_.push_back(std::move(flag));
}

void Flags::AddSwitch(const std::string& name, std::string help, bool* target) {
  AddCustom(name, std::move(help), [target](const std::string& text) {
    return Expect(absl::SimpleAtob(text, target), "true or false");
  });
}

void Flags::AddText(const std::string& usage, std::string help,
                    std::string* target) {
  AddCustom(usage, std::move(help), [target](const std::string& text) {
    *target = text;
    return absl::OkStatus();
  });
}

void Flags::AddList(const std::string& usage, std::string help,
                    std::vector<std::string>* target) {
  AddCustom(usage, std::move(help), [target](const std::string& text) {
    target->push_back(text);
    return absl::OkStatus();
  });
}

void Flags::AddPairs(const std::string& usage, std::string help,
                     KeyValues* target) {
  AddCustom(usage, std::move(help), [target](const std::string& text) {
    const size_t equals = text.find('=');
    const bool valid = equals != 0 && equals != std::string::npos;
    if (valid) {
      target->emplace_back(text.substr(0, equals), text.substr(equals + 1));
    }
    return Expect(valid, "KEY=VALUE");
  });
}

void Flags::AddNumber(const std::string& usage, std::string help, int lowest,
                      int* target) {
  AddCustom(usage, std::move(help), [=](const std::string& text) {
    return Expect(absl::SimpleAtoi(text, target) && *target >= lowest,
                  absl::StrCat("a whole number of at least ", lowest));
  });
}

void Flags::AddId(const std::string& usage, std::string help, int64_t* target) {
  AddCustom(usage, std::move(help), [target](const std::string& text) {
    *target = ParseId(text).value_or(0);
    return Expect(*target > 0, "a whole number of at least 1");
  });
}

void Flags::AddDuration(const std::string& usage, std::string help,
                        absl::Duration* target) {
  AddCustom(usage, std::move(help), [target](const std::string& text) {
    constexpr absl::Duration kLongest = absl::Hours(24 * 365);
    const bool parsed = absl::ParseDuration(text, target) ||
                        absl::ParseDuration(text + "s", target);
    return Expect(
        parsed && *target >= absl::ZeroDuration() && *target <= kLongest,
        "a duration such as 90s, 150m or 1h30m");
  });
}

void Flags::AddPercentage(const std::string& usage, std::string help,
                          double* target) {
  AddCustom(usage, std::move(help), [target](const std::string& text) {
    double percent = 0;
    const bool parsed =
        absl::SimpleAtod(absl::StripSuffix(text, "%"), &percent);
    *target = percent / 100;
    return Expect(parsed && std::isfinite(percent) && percent >= 0,
                  "a percentage such as 5%");
  });
}

}  // namespace benchwatch
