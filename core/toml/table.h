// Strict reading of TOML settings: every mistake is an error with its line.
// This keeps the parser's heavy header in one file.
#ifndef CORE_TOML_TABLE_H_
#define CORE_TOML_TABLE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace benchwatch::toml {

// A table of a document. Read every key that it may have, and then call Finish.
// A key that is absent or has the wrong type reads as unset; Finish reports the
// wrong types, and the keys that no one asked for.
class Table {
 public:
  static absl::StatusOr<Table> Parse(absl::string_view text);

  // Where the table begins.
  int line() const;
  // For a table whose keys are the user's own.
  std::vector<std::string> Keys() const;
  // For a key that may be written in two ways.
  bool IsText(absl::string_view key) const;

  std::optional<std::string> Text(const std::string& key);
  // Whole or not.
  std::optional<double> Number(const std::string& key);
  std::optional<int64_t> Integer(const std::string& key);
  std::optional<bool> Boolean(const std::string& key);
  // key = ["a", "b"]
  std::vector<std::string> Texts(const std::string& key);
  // [key], or key = {...}
  std::optional<Table> Child(const std::string& key);
  // [[key]]
  std::vector<Table> Children(const std::string& key);

  absl::Status Finish() const;

  // InvalidArgument at the line of `key`, or of the table if it has no such
  // key.
  absl::Status Error(absl::string_view key, absl::string_view message) const;

 private:
  struct Source;
  explicit Table(std::shared_ptr<const Source> source);

  template <typename T>
  std::optional<T> Read(const std::string& key, const char* expected);
  void Expected(const std::string& key, absl::string_view what);

  std::shared_ptr<const Source> source_;
  std::vector<std::string> asked_;
  absl::Status first_error_;
};

}  // namespace benchwatch::toml

#endif  // CORE_TOML_TABLE_H_
