#include "core/model/first_parent_history.h"

#include <iterator>
#include <utility>

namespace benchwatch::model {

FirstParentHistory::FirstParentHistory(std::vector<v1::Commit> commits,
                                       bool approximate)
    : approximate_(approximate) {
  auto own =
      std::make_shared<const std::vector<v1::Commit>>(std::move(commits));
  commits_.reserve(own->size());
  for (const v1::Commit& commit : *own) commits_.push_back(&commit);
  owner_ = std::move(own);
  IndexRevisions();
}

FirstParentHistory::FirstParentHistory(Pointers commits,
                                       std::shared_ptr<const void> owner,
                                       bool approximate)
    : commits_(std::move(commits)),
      owner_(std::move(owner)),
      approximate_(approximate) {
  IndexRevisions();
}

void FirstParentHistory::IndexRevisions() {
  const auto revision_at = [this](int at) -> absl::string_view {
    return commits_[at]->revision();
  };
  positions_.Reserve(commits_.size());
  for (int at = 0; at < std::ssize(commits_); ++at)
    positions_.Insert(revision_at(at), at, revision_at);
}

std::optional<int> FirstParentHistory::Find(absl::string_view revision) const {
  return positions_.Find(revision, [this](int at) -> absl::string_view {
    return commits_[at]->revision();
  });
}

}  // namespace benchwatch::model
