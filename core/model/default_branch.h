// Which branch is the default one, where runs disagree or do not say.
#ifndef CORE_MODEL_DEFAULT_BRANCH_H_
#define CORE_MODEL_DEFAULT_BRANCH_H_

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "benchwatch/v1/run.pb.h"

namespace benchwatch::model {

class DefaultBranch {
 public:
  // Whether the branch `newer`, which has runs, goes on from the tip of
  // `older`, as it does after a rename.
  using Continues = absl::FunctionRef<bool(const std::string& newer,
                                           const std::string& older)>;

  // `runs` are those that enter history, in any order.
  //
  // The newest five runs that name a default branch vote, so one wrong run
  // changes nothing. A rename needs no majority: it counts from its first run.
  // Until three runs name one, runs on "main" or "master" vote for those. With
  // no votes, it is the branch with most runs.
  DefaultBranch(std::vector<const v1::Run*> runs, Continues continues);

  const std::string& name() const { return name_; }

  // Whether `run` belongs to this branch though it does not name it: it names
  // no branch, or it ran on the default branch before that was renamed.
  bool Adopts(const v1::Run& run) const;

 private:
  std::string name_;
  // When the first run under the present name began.
  absl::Time since_ = absl::InfiniteFuture();
};

}  // namespace benchwatch::model

#endif  // CORE_MODEL_DEFAULT_BRANCH_H_
