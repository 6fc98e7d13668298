// A regular expression of the user's, whose named groups describe a series.
#ifndef CORE_FORMATS_USER_PATTERN_H_
#define CORE_FORMATS_USER_PATTERN_H_

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/formats/collector.h"
#include "core/formats/syntax/lines.h"
#include "re2/re2.h"

namespace benchwatch::formats {

// What the named groups took, without those that took nothing.
using Groups = std::map<std::string, std::string>;

class UserPattern {
 public:
  // Takes (?<name>...) as well as (?P<name>...).
  static absl::StatusOr<UserPattern> Compile(std::string pattern);

  bool HasGroup(const std::string& name) const {
    return expression_->NamedCapturingGroups().contains(name);
  }

  // The matches in what was printed or, if none, in the line with its prefix.
  std::vector<Groups> FindAll(const Line& line) const;

 private:
  explicit UserPattern(std::unique_ptr<RE2> expression)
      : expression_(std::move(expression)) {}

  std::vector<Groups> FindAllIn(absl::string_view text) const;

  std::unique_ptr<RE2> expression_;
};

// Removes a group, and returns what it took.
std::string TakeGroup(Groups& groups, const std::string& name);

// From the groups name, suite, metric and unit; all others are parameters.
Name NameFromGroups(Groups groups, const Collector& out);

}  // namespace benchwatch::formats

#endif  // CORE_FORMATS_USER_PATTERN_H_
