#include "tests/clients/ci/checkout.h"

#include <cstdlib>
#include <fstream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "clients/ci/git.h"
#include "core/model/validate.h"
#include "tests/support/matchers.h"

namespace benchwatch::ci {

void CheckoutTest::SetUp() {
  started_in_ = std::filesystem::current_path();
  std::string folder = testing::TempDir() + "checkout-XXXXXX";
  ASSERT_NE(mkdtemp(folder.data()), nullptr);
  root_ = std::filesystem::canonical(folder);
  std::filesystem::create_directory(root_ / "project");
  std::filesystem::current_path(root_ / "project");
  RunGit({"init", "--template=", "--initial-branch=main"});
  Write("tracked", "one");
  RunGit({"add", "tracked"});
  first_ = Commit("First");
  fork_ = Commit("Fork");
  tip_ = Commit("Tip");
  head_ = RunGit({"commit-tree", "HEAD^{tree}", "-p", fork_, "-m", "Head"});
  merge_ = RunGit(
      {"commit-tree", "HEAD^{tree}", "-p", tip_, "-p", head_, "-m", "Merge"});
  RunGit({"branch", "topic", head_});
  RunGit({"update-ref", "refs/pull/7/merge", merge_});
}

void CheckoutTest::TearDown() {
  std::filesystem::current_path(started_in_);
  std::filesystem::remove_all(root_);
}

Variables CheckoutTest::WithGit(Variables variables) const {
  const std::string date =
      absl::StrCat(1'700'000'000 + 60 * minutes_, " +0000");
  variables.insert({{"PATH", ProcessVariables()["PATH"]},
                    {"GIT_CEILING_DIRECTORIES", root_},
                    {"GIT_CONFIG_NOSYSTEM", "1"},
                    {"GIT_AUTHOR_NAME", "test"},
                    {"GIT_AUTHOR_EMAIL", "test@example.invalid"},
                    {"GIT_COMMITTER_NAME", "test"},
                    {"GIT_COMMITTER_EMAIL", "test@example.invalid"},
                    {"GIT_COMMITTER_DATE", date}});
  return variables;
}

std::string CheckoutTest::RunGit(std::vector<std::string> arguments) {
  const absl::StatusOr<std::string> output =
      Git(".", WithGit({})).Run(std::move(arguments));
  EXPECT_OK(output);
  return output.value_or("");
}

std::string CheckoutTest::Commit(const std::string& subject) {
  ++minutes_;
  RunGit({"-c", "maintenance.auto=false", "commit", "--allow-empty", "-m",
          subject});
  return RunGit({"rev-parse", "HEAD"});
}

void CheckoutTest::Write(const std::string& file, const std::string& text) {
  std::ofstream(file) << text;
}

void CheckoutTest::EnterEmptyFolder() {
  const std::filesystem::path folder = root_ / absl::StrCat(++folders_);
  std::filesystem::create_directory(folder);
  std::filesystem::current_path(folder);
}

void CheckoutTest::EnterFullClone() {
  EnterEmptyFolder();
  RunGit({"clone", "--template=", root_ / "project", "."});
}

void CheckoutTest::EnterShallowClone(const std::string& ref) {
  EnterEmptyFolder();
  RunGit({"init", "--template="});
  RunGit({"fetch", "--depth=1", root_ / "project", ref});
  RunGit({"checkout", "--detach", "FETCH_HEAD"});
}

Context CheckoutTest::Find(Variables ci, const Overrides& overrides) {
  const absl::StatusOr<Context> context =
      FindContext(overrides, WithGit(std::move(ci)));
  EXPECT_OK(context);
  if (context.ok() && !context->run.commit().empty()) {
    v1::Run whole = context->run;
    whole.add_measurements()->set_benchmark("any");
    EXPECT_OK(model::ValidateRun(whole));
  }
  return context.value_or(Context());
}

std::vector<std::string> Revisions(const v1::Run& run) {
  std::vector<std::string> revisions;
  for (const v1::Commit& commit : run.ancestry()) {
    revisions.push_back(commit.revision());
  }
  return revisions;
}

}  // namespace benchwatch::ci
