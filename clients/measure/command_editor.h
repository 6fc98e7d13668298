// Changes the arguments of a command, whether it is a list of words or the
// script of `sh -c`.
#ifndef CLIENTS_MEASURE_COMMAND_EDITOR_H_
#define CLIENTS_MEASURE_COMMAND_EDITOR_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "clients/measure/process.h"

namespace benchwatch::measure {

// New words are quoted where a shell reads them, and the rest of a script stays
// as it was written. A script with a command substitution or a here-document
// seems to have no words.
class CommandEditor {
 public:
  // Each change is written to `process`, which must outlive this.
  explicit CommandEditor(Process& process);

  int size() const { return static_cast<int>(words_.size()); }
  // Without quotes.
  const std::string& operator[](int index) const { return words_[index].text; }
  // The first word that is `name`, or a path that ends in it.
  std::optional<int> Find(absl::string_view name) const;
  std::optional<int> FindPrefix(absl::string_view prefix) const;

  void Replace(int index, const std::string& word);
  void Remove(int index);
  // Does nothing to a script of several commands, in which the last need not be
  // the one that is meant. A first `cd FOLDER &&` does not count.
  void Append(const std::vector<std::string>& words);

 private:
  struct Word {
    std::string text;
    // In a script: the word as it is written, and what stands before it.
    std::string written;
    std::string before;
  };

  void SplitScript(const std::string& script);
  void Store();

  Process& process_;
  bool is_script_ = false;
  bool can_append_ = true;
  std::vector<Word> words_;
  // What follows a script's last word.
  std::string ending_;
};

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_COMMAND_EDITOR_H_
