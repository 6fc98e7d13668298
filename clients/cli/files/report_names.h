// What the names of old reports say of their commits, and of the order of
// those. The rules are in docs/formats.md, under "A folder of old reports".
#ifndef CLIENTS_CLI_FILES_REPORT_NAMES_H_
#define CLIENTS_CLI_FILES_REPORT_NAMES_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace benchwatch::cli {

struct NamedCommit {
  // A hash, or else a name such as "build-41" or "v1.2".
  std::string revision;
  bool is_hash = false;
  // The date in its first report's name.
  std::optional<absl::Time> time;
  // The part of that name that may hold its number.
  std::string label;
  // The places of its reports among the names.
  std::vector<size_t> reports;
};

// The paths of `files` below the folder that the arguments `paths` share.
std::vector<std::string> NamesBelow(const std::vector<std::string>& paths,
                                    const std::vector<std::string>& files);

// The commits of the reports that have `names`. An error if one is unclear.
absl::StatusOr<std::vector<NamedCommit>> FindCommitsInNames(
    const std::vector<std::string>& names);

// Puts the oldest first. The error says why the names give no order.
absl::Status OrderByNames(std::vector<NamedCommit>& commits);

// True if `names` give several hashes, and the order of those.
bool NamesHashesInOrder(const std::vector<std::string>& names);

// True if two names differ only in dates or counters, as those of reruns do,
// and not in words such as "linux" or "py39".
bool DifferOnlyInNumbers(const std::string& one, const std::string& other);

}  // namespace benchwatch::cli

#endif  // CLIENTS_CLI_FILES_REPORT_NAMES_H_
