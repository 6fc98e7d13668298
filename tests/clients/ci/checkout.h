// Real git repositories for tests: a project, and the clones that a CI makes.
#ifndef TESTS_CLIENTS_CI_CHECKOUT_H_
#define TESTS_CLIENTS_CI_CHECKOUT_H_

#include <filesystem>
#include <string>
#include <vector>

#include "clients/ci/context.h"
#include "gtest/gtest.h"

namespace benchwatch::ci {

// The branch main is first_, fork_, tip_. The branch topic adds head_ to fork_,
// and refs/pull/7/merge is merge_, with the parents tip_ and head_.
//
// A test starts in the project's own checkout, on main.
class CheckoutTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  // These act in the working directory.
  std::string RunGit(std::vector<std::string> arguments);
  std::string Commit(const std::string& subject);
  static void Write(const std::string& file, const std::string& text);

  void EnterEmptyFolder();
  void EnterFullClone();
  // A detached clone of depth 1 with no branches.
  void EnterShallowClone(const std::string& ref);

  // The context in the working directory, which must make a valid run.
  Context Find(Variables ci = {}, const Overrides& overrides = {});
  Variables WithGit(Variables variables) const;

  std::filesystem::path root_;
  std::string first_, fork_, tip_, head_, merge_;

 private:
  std::filesystem::path started_in_;
  int folders_ = 0;
  int minutes_ = 0;
};

// The revisions of a run's ancestry.
std::vector<std::string> Revisions(const v1::Run& run);

}  // namespace benchwatch::ci

#endif  // TESTS_CLIENTS_CI_CHECKOUT_H_
