#include "clients/cli/flags/command_line.h"

#include <algorithm>
#include <utility>

#include "CLI/App.hpp"
#include "CLI/Config.hpp"
#include "CLI/Formatter.hpp"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "clients/cli/terminal/spelling.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"

namespace benchwatch::cli {
namespace {

bool LooksLikeFlag(const std::string& word) {
  return word.size() > 1 && word[0] == '-';
}

absl::Status UnknownFlag(const std::string& word, const Flags& flags) {
  std::vector<std::string> known;
  for (const Flag& flag : flags.list()) known.push_back(flag.name);
  const std::string name = word.substr(0, word.find('='));
  return absl::InvalidArgumentError(absl::StrCat(
      "unknown flag ", model::Quote(name), SuggestSpelling(name, known)));
}

absl::Status LacksValue(const std::string& flag) {
  return absl::InvalidArgumentError(flag + " needs a value");
}

// CLI11 takes its words last first, and would give "--flag=" the next word.
std::vector<std::string> ForParser(absl::Span<const std::string> words) {
  std::vector<std::string> split;
  for (const std::string& word : words) {
    if (word.starts_with("--") && word.find('=') == word.size() - 1) {
      split.insert(split.end(), {word.substr(0, word.size() - 1), ""});
    } else {
      split.push_back(word);
    }
  }
  std::ranges::reverse(split);
  return split;
}

absl::Status StoreValues(const CLI::App& app, const Flags& flags) {
  for (const Flag& flag : flags.list()) {
    for (const std::string& value : app.get_option(flag.name)->results()) {
      // As in `--commit $UNSET --wait`.
      if (std::ranges::count(flags.list(), value, &Flag::name) > 0)
        return LacksValue(flag.name);
      RETURN_IF_ERROR(At(absl::StrCat(flag.name, " ", model::Quote(value)),
                         flag.store(value)));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ParseFlags(
    const std::vector<std::string>& words, const Flags& flags,
    bool stop_at_argument) {
  const auto dashes = std::ranges::find(words, "--");
  CLI::App app;
  try {
    app.set_help_flag();
    app.allow_extras()->prefix_command(stop_at_argument);
    for (const Flag& flag : flags.list()) {
      CLI::Option* option = flag.value_name.empty() ? app.add_flag(flag.name)
                                                    : app.add_option(flag.name);
      option->take_all();
    }
    app.parse(ForParser(absl::MakeSpan(words).first(dashes - words.begin())));
  } catch (const CLI::ArgumentMismatch&) {
    // Only the last word can lack a value, as a flag takes whatever follows it.
    return LacksValue(*(dashes - 1));
  } catch (const CLI::Error& error) {
    return absl::InvalidArgumentError(error.what());
  }
  std::vector<std::string> rest = app.remaining();
  for (const std::string& word : rest) {
    if (LooksLikeFlag(word)) return UnknownFlag(word, flags);
    if (stop_at_argument) break;
  }
  RETURN_IF_ERROR(StoreValues(app, flags));
  if (dashes != words.end()) {
    rest.insert(rest.end(), stop_at_argument ? dashes : dashes + 1,
                words.end());
  }
  return rest;
}

}  // namespace benchwatch::cli
