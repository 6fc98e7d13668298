// Loads the subjects and authors of the commits that a page names.
#ifndef CORE_PAGES_COMMIT_LOADER_H_
#define CORE_PAGES_COMMIT_LOADER_H_

#include <set>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/finding.pb.h"
#include "core/html/pages/project_page.h"
#include "core/html/pages/series_page.h"
#include "core/html/site.h"
#include "core/pages/source.h"

namespace benchwatch::pages {

// Add what the page shows, and then draw it with the site that Load returns.
// Commits that were not added still get links, but no subjects.
class CommitLoader {
 public:
  CommitLoader& AddCommit(const std::string& revision);
  CommitLoader& AddRange(const std::string& base, const std::string& head);

  CommitLoader& Add(const v1::Run& run);
  CommitLoader& Add(const v1::Finding& finding);
  // With the range of its cause, and the commits of its findings.
  CommitLoader& Add(const v1::Incident& incident);
  // With the range from its base to its head.
  CommitLoader& Add(const v1::Comparison& comparison);
  CommitLoader& Add(const html::Histories& histories);
  // With the ranges of only those incidents that get a page in the same file.
  CommitLoader& Add(const html::Overview& overview);

  // `site` with its `commits` and `ranges`. A `range_limit` of 0 is the API's
  // default.
  absl::StatusOr<html::Site> Load(CommitSource& source, html::Site site,
                                  int range_limit = 0) const;

 private:
  std::set<std::string> revisions_;
  std::set<std::pair<std::string, std::string>> ranges_;
};

}  // namespace benchwatch::pages

#endif  // CORE_PAGES_COMMIT_LOADER_H_
