// A branch's commits in order.
#ifndef CORE_MODEL_FIRST_PARENT_HISTORY_H_
#define CORE_MODEL_FIRST_PARENT_HISTORY_H_

#include <memory>
#include <optional>
#include <ranges>
#include <vector>

#include "absl/strings/string_view.h"
#include "benchwatch/v1/run.pb.h"
#include "core/model/name_index.h"

namespace benchwatch::model {

// A first-parent chain of commits, measured or not, oldest first.
class FirstParentHistory {
  struct Dereference {
    const v1::Commit& operator()(const v1::Commit* commit) const {
      return *commit;
    }
  };
  using Pointers = std::vector<const v1::Commit*>;

 public:
  using Commits =
      std::ranges::transform_view<std::ranges::ref_view<const Pointers>,
                                  Dereference>;

  FirstParentHistory() = default;
  FirstParentHistory(std::vector<v1::Commit> commits, bool approximate);
  // Copies no commit. Those that `owner` does not keep alive must outlive it.
  FirstParentHistory(Pointers commits, std::shared_ptr<const void> owner,
                     bool approximate);

  Commits commits() const { return {commits_, Dereference()}; }
  // True if times had to bridge gaps in the known ancestry.
  bool approximate() const { return approximate_; }
  // The index of `revision` in commits().
  std::optional<int> Find(absl::string_view revision) const;

 private:
  void IndexRevisions();

  Pointers commits_;
  std::shared_ptr<const void> owner_;
  bool approximate_ = false;
  NameIndex positions_;
};

}  // namespace benchwatch::model

#endif  // CORE_MODEL_FIRST_PARENT_HISTORY_H_
