// A command's flags as data. The command line's parser and help are made from
// them, and so are the parameters of the HTTP API's routes.
#ifndef CORE_FLAGS_FLAGS_H_
#define CORE_FLAGS_FLAGS_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace benchwatch {

struct Flag {
  // With its dashes: "--unit".
  std::string name;
  // What the help calls its value: "UNIT". Empty for a switch.
  std::string value_name;
  std::string help;
  std::string heading;
  // Called for each use, in order. An error says what was expected.
  std::function<absl::Status(const std::string&)> store;
  // The values that it takes, if it is one of a few words.
  std::vector<std::string> choices;
};

using KeyValues = std::vector<std::pair<std::string, std::string>>;

// A target keeps its value unless its flag is given, and must outlive parsing.
// Where a flag is repeated, lists collect the values and the others keep the
// last. `usage` is the name and the value's name: "--unit UNIT".
class Flags {
 public:
  // The heading in the help for the flags that are added from here on.
  void StartGroup(std::string heading) { heading_ = std::move(heading); }

  void AddSwitch(const std::string& name, std::string help, bool* target);
  void AddText(const std::string& usage, std::string help, std::string* target);
  void AddList(const std::string& usage, std::string help,
               std::vector<std::string>* target);
  // KEY=VALUE.
  void AddPairs(const std::string& usage, std::string help, KeyValues* target);
  // A whole number of at least `lowest`.
  void AddNumber(const std::string& usage, std::string help, int lowest,
                 int* target);
  // The id of something stored.
  void AddId(const std::string& usage, std::string help, int64_t* target);
  // "90s", "150m", "1h30m", or bare seconds. Never negative.
  void AddDuration(const std::string& usage, std::string help,
                   absl::Duration* target);
  // "5%" or "5", stored as 0.05.
  void AddPercentage(const std::string& usage, std::string help,
                     double* target);
  void AddCustom(const std::string& usage, std::string help,
                 std::function<absl::Status(const std::string&)> store);

  // A flag from another list, under the present heading.
  void Add(Flag flag);

  // One of a few words, each with its meaning.
  template <typename T>
  void AddChoice(const std::string& usage, std::string help,
                 const std::vector<std::pair<std::string, T>>& choices,
                 T* target) {
    AddCustom(usage, std::move(help), [=](const std::string& word) {
      std::string words;
      for (const auto& [name, meaning] : choices) {
        if (name == word) {
          *target = meaning;
          return absl::OkStatus();
        }
        words += (words.empty() ? "expected one of " : ", ") + name;
      }
      return absl::InvalidArgumentError(words);
    });
    for (const auto& choice : choices)
      list_.back().choices.push_back(choice.first);
  }

  // Makes the flag `name`, which has been added, also set `target`.
  void AlsoSet(const std::string& name, bool* target);

  const std::vector<Flag>& list() const { return list_; }

 private:
  std::string heading_ = "Options";
  std::vector<Flag> list_;
};

// A whole number above 0, or nothing.
std::optional<int64_t> ParseId(const std::string& text);

}  // namespace benchwatch

#endif  // CORE_FLAGS_FLAGS_H_
