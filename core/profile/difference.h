// The profiles of a base and a head, laid over each other.
#ifndef CORE_PROFILE_DIFFERENCE_H_
#define CORE_PROFILE_DIFFERENCE_H_

#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "benchwatch/v1/profile.pb.h"
#include "core/profile/call_tree.h"

namespace benchwatch::profile {

using Profiles = absl::Span<const v1::Profile* const>;

// One side's profiles, added up.
struct Costs {
  // Without callees, by the tree's nodes and by its functions.
  std::vector<double> of_node;
  std::vector<double> of_function;
  double total = 0;
  // As in v1::Profile.
  double period = 0;
  double operations = 0;
};

class Difference {
 public:
  // The profiles must be valid, and have one unit.
  Difference(Profiles base, Profiles head);

  // Keeps only the stacks that pass through the function of this benchmark,
  // such as BM_Parse for "BM_Parse/64". False if a side shows no such function.
  bool FocusOn(absl::string_view benchmark);

  // Inlining and renaming move cost to another function and add none. This
  // credits such cost to the same function on the base. `head_scale` brings the
  // head's costs to the base's scale, here and below.
  void FollowMovedCode(double head_scale);

  const Costs& base() const { return base_; }
  const Costs& head() const { return head_; }
  const std::string& name(int function) const {
    return tree_.functions()[function];
  }

  // The caller under which `function` grew most, or "". It skips a library's
  // functions: who called std::sort says more than which part of it recursed.
  std::string CallerOfGrowth(int function, double head_scale) const;

  // Adds the flame graph's frames, without those too narrow to see. Both sides
  // are then multiplied by `unit_scale`.
  void AddFrames(double head_scale, double unit_scale,
                 v1::Attribution& attribution) const;

 private:
  Costs Load(Profiles profiles);
  void AddUp(Costs& costs) const;
  // For each function, the direct caller of its costliest node, or -1.
  std::vector<int> MainCallers(const Costs& costs) const;

  CallTree tree_;
  Costs base_;
  Costs head_;
};

}  // namespace benchwatch::profile

#endif  // CORE_PROFILE_DIFFERENCE_H_
