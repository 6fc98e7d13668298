#include "clients/measure/command_editor.h"

#include <filesystem>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/formats/syntax/match.h"
#include "core/model/shell_word.h"
#include "re2/re2.h"

namespace benchwatch::measure {
namespace {

constexpr int kScriptIndex = 2;

bool RunsScript(const std::vector<std::string>& words) {
  if (words.size() <= kScriptIndex || words[1] != "-c") return false;
  const std::filesystem::path shell =
      std::filesystem::path(words[0]).filename();
  return shell == "sh" || shell == "bash" || shell == "dash";
}

}  // namespace

CommandEditor::CommandEditor(Process& process)
    : process_(process), is_script_(RunsScript(process.words)) {
  if (is_script_) {
    SplitScript(process.words[kScriptIndex]);
    return;
  }
  for (const std::string& word : process.words) {
    words_.push_back({.text = word});
  }
}

void CommandEditor::SplitScript(const std::string& script) {
  static const LazyRE2 kNested = {R"(\$\(|`|<<)"};
  static const LazyRE2 kNextWord = {
      R"(((?:[\s|&;()<>]|\\\n)*)((?:[^\s|&;()<>'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\(?s:.))*")+))"};
  static const LazyRE2 kSameCommand = {R"((?:[ \t<>]|>&|\\\n)*)"};
  re2::StringPiece rest = script;
  if (!formats::Holds(script, kNested)) {
    for (Word word;
         RE2::Consume(&rest, *kNextWord, &word.before, &word.written);) {
      word.text = absl::StrReplaceAll(word.written, {{"'", ""}, {"\"", ""}});
      const bool follows_cd = size() == 2 && words_[0].text == "cd" &&
                              absl::StripAsciiWhitespace(word.before) == "&&";
      can_append_ &= !word.written.starts_with('#') &&
                     (words_.empty() || follows_cd ||
                      formats::Matches(word.before, kSameCommand));
      words_.push_back(word);
    }
  }
  ending_ = std::string(rest);
  can_append_ &= absl::StripAsciiWhitespace(ending_).empty();
}

std::optional<int> CommandEditor::Find(absl::string_view name) const {
  for (int i = 0; i < size(); ++i) {
    const std::string& word = words_[i].text;
    if (word == name || word.ends_with(absl::StrCat("/", name))) return i;
  }
  return std::nullopt;
}

std::optional<int> CommandEditor::FindPrefix(absl::string_view prefix) const {
  for (int i = 0; i < size(); ++i) {
    if (absl::StartsWith(words_[i].text, prefix)) return i;
  }
  return std::nullopt;
}

void CommandEditor::Replace(int index, const std::string& word) {
  words_[index].text = word;
  words_[index].written = model::ShellWord(word);
  Store();
}

void CommandEditor::Remove(int index) {
  (index + 1 < size() ? words_[index + 1].before : ending_)
      .insert(0, words_[index].before);
  words_.erase(words_.begin() + index);
  Store();
}

void CommandEditor::Append(const std::vector<std::string>& words) {
  if (!can_append_) return;
  for (const std::string& word : words) {
    words_.push_back({word, model::ShellWord(word), " "});
  }
  Store();
}

void CommandEditor::Store() {
  if (!is_script_) {
    process_.words.clear();
    for (const Word& word : words_) process_.words.push_back(word.text);
    return;
  }
  std::string script;
  for (const Word& word : words_) {
    absl::StrAppend(&script, word.before, word.written);
  }
  process_.words[kScriptIndex] = std::move(script) + ending_;
}

}  // namespace benchwatch::measure
