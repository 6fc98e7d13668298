// Files and PostgreSQL give the same answers about random histories.
#include <algorithm>
#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "core/model/keep_if.h"
#include "core/model/normalize.h"
#include "core/model/request_id.h"
#include "core/model/status_macros.h"
#include "core/query/branches.h"
#include "core/query/compare.h"
#include "core/query/detect.h"
#include "core/query/file_store.h"
#include "core/query/histories.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "storage/runs/exclusions.h"
#include "storage/runs/postgres_store.h"
#include "storage/runs/runs.h"
#include "tests/database/fixture.h"
#include "tests/support/matchers.h"

namespace benchwatch::storage {
namespace {

// A repository's life: pushes, gaps, merges, force pushes, reruns, nights,
// shards, legs, pull requests, wrong clocks, wrong parents and a renamed
// default branch.
class RandomProject {
 public:
  explicit RandomProject(int seed) : random_(seed) {
    for (int step = 0; step < 60; ++step) {
      if (step == 45 && OneIn(2)) trunk_ = "main";
      if (OneIn(12)) level_ *= 1.5;
      Step();
    }
    model::AssignRequestIds(&runs_);
  }

  const model::Runs& runs() const { return runs_; }

 private:
  bool OneIn(int count) { return random_() % count == 0; }

  std::string NewCommit(const std::vector<std::string>& parents) {
    const std::string revision = absl::StrCat("c", commits_.size());
    v1::Commit& commit = commits_[revision];
    commit.set_revision(revision);
    for (const std::string& parent : parents) {
      if (!parent.empty()) commit.add_parents(parent);
    }
    commit.mutable_time()->set_seconds(clock_ += 600);
    if (OneIn(25)) commit.mutable_time()->set_seconds(clock_ + 30'000'000);
    return revision;
  }

  std::string Ancestor(std::string revision, int steps) {
    for (; steps > 0 && !commits_[revision].parents().empty(); --steps) {
      revision = commits_[revision].parents(0);
    }
    return revision;
  }

  // One build: two legs, or two shards, or one job, on one or two machines.
  void Build(const std::string& revision, const std::string& branch,
             const v1::PullRequest* pull = nullptr) {
    const int shape = static_cast<int>(random_() % 4);
    const std::string build = absl::StrCat(runs_.size());
    for (int part = 0; part < (shape < 2 ? 2 : 1); ++part) {
      v1::Run& run = *runs_.Add();
      run.set_environment(OneIn(5) ? "arm" : "x86");
      run.set_commit(revision);
      run.set_branch(branch);
      run.set_default_branch(OneIn(30) ? branch : trunk_);
      run.set_build(build);
      run.set_job(shape == 0 ? absl::StrCat("bench (", part, ")") : "bench");
      run.set_shard(shape == 1 ? part + 1 : 0);
      run.set_shard_count(shape == 1 ? 2 : 0);
      run.mutable_start_time()->set_seconds(++clock_);
      if (pull != nullptr) *run.mutable_pull_request() = *pull;
      for (int depth = OneIn(3) ? 4 : 0; depth >= 0; --depth) {
        *run.add_ancestry() = commits_[Ancestor(revision, depth)];
      }
      if (OneIn(40)) {
        run.mutable_ancestry()->rbegin()->mutable_parents()->Assign(
            &kFirst, &kFirst + 1);
      }
      for (int series = 0; series < 4; ++series) {
        if (shape == 1 && series % 2 != part) continue;
        v1::Measurement& measurement = *run.add_measurements();
        measurement.set_benchmark(absl::StrCat("b", series));
        if (clock_ > kStart + 20'000) measurement.set_suite("s");
        measurement.set_unit("s");
        measurement.set_value((series == 0 ? level_ : 1) * noise_(random_));
        if (OneIn(60)) measurement.set_status(v1::STATUS_FAILED);
      }
      model::NormalizeRun(&run);
    }
  }

  void Step() {
    switch (tip_.empty() ? -1 : static_cast<int>(random_() % 12)) {
      case 0:
        tip_ = NewCommit({tip_});
        return;
      case 1:
        tip_ = NewCommit({Ancestor(tip_, 2)});
        break;
      case 2:
        clock_ += OneIn(2) ? 90'000 : 0;
        break;
      case 3:
        topic_ = NewCommit(
            {OneIn(2) && !topic_.empty() ? topic_ : Ancestor(tip_, 1)});
        return Build(topic_, "topic");
      case 4:
      case 5: {
        v1::PullRequest pull;
        pull.set_number(1 + static_cast<int>(random_() % 3));
        const bool stacked = OneIn(3) && !pull_head_.empty();
        pull.set_target_branch(stacked ? "feature" : trunk_);
        pull.set_base_commit(stacked ? pull_head_ : tip_);
        pull.set_head_commit(pull_head_ = NewCommit({pull.base_commit()}));
        return Build(NewCommit({pull.base_commit(), pull_head_}), "feature",
                     &pull);
      }
      case 6:
        tip_ = NewCommit({tip_, topic_});
        break;
      default:
        tip_ = NewCommit({tip_});
    }
    Build(tip_, trunk_);
  }

  static constexpr int64_t kStart = 1'700'000'000;
  static inline const std::string kFirst = "c0";

  std::mt19937 random_;
  std::normal_distribution<double> noise_{1, 0.01};
  int64_t clock_ = kStart;
  double level_ = 1;
  std::string trunk_ = "master";
  std::string tip_;
  std::string topic_;
  std::string pull_head_;
  std::map<std::string, v1::Commit> commits_;
  model::Runs runs_;
};

template <typename Message>
std::string Spelled(const absl::StatusOr<Message>& answer) {
  return answer.ok() ? answer->DebugString() : answer.status().ToString();
}

// By question. Nothing in them depends on a store's ids.
std::map<std::string, std::string> AnswersOf(query::RunStore& store) {
  std::map<std::string, std::string> answers;
  for (const query::RunEntry& entry : store.index().runs()) {
    if (entry.run->start_time().seconds() % 3 != 0 ||
        entry.run->has_exclusion())
      continue;
    v1::CompareRequest request;
    request.set_run_id(entry.run->id());
    answers["run " + entry.run->request_id()] =
        Spelled(query::Compare(store, request));
  }
  for (const std::string branch : {"", "topic"}) {
    answers["findings " + branch] =
        Spelled(query::Detect(store, branch, {.threads = 1}));
    v1::ListHistoriesRequest request;
    request.set_branch(branch);
    v1::ListHistoriesResponse histories;
    query::ListHistories(store, request, {}, histories).IgnoreError();
    // Series of excluded runs stay listed, without points.
    model::KeepIf(*histories.mutable_series(), [](const v1::Series& series) {
      return !series.points().empty();
    });
    for (v1::Series& series : *histories.mutable_series()) {
      for (v1::Point& point : *series.mutable_points()) point.clear_run_ids();
    }
    answers["history " + branch] = histories.DebugString();
  }
  v1::ListBranchesResponse branches;
  query::ListBranches(store.index(), 0, 100, branches);
  answers["branches"] = branches.DebugString();
  return answers;
}

class StoresAgreeTest : public test::DatabaseTest,
                        public testing::WithParamInterface<int> {
 protected:
  static std::map<std::string, std::string> FromFiles(model::Runs runs) {
    for (int i = 0; i < runs.size(); ++i) runs[i].set_id(i + 1);
    query::FileStore store(runs);
    return AnswersOf(store);
  }

  // Stores them a few at a time, and reads the index in between.
  void Upload(model::Runs& runs) {
    for (int begin = 0; begin < runs.size(); begin += 7) {
      model::Runs some(runs.begin() + begin,
                       runs.begin() + std::min(runs.size(), begin + 7));
      ASSERT_OK(Call(StoreRuns, project_, &some, nullptr,
                     absl::Span<const Arrival>()));
      std::ranges::copy(some, runs.begin() + begin);
      ASSERT_OK(database_->Read([&](Transaction& transaction) {
        return PostgresStore::Open(transaction, project_).status();
      }));
    }
  }

  void ExpectStoredAnswers(const std::map<std::string, std::string>& expected) {
    ASSERT_OK(database_->Read([&](Transaction& transaction) -> absl::Status {
      ASSIGN_OR_RETURN(const Project project,
                       FindProject(transaction, project_.name));
      ASSIGN_OR_RETURN(auto store, PostgresStore::Open(transaction, project));
      ExpectSame(AnswersOf(store), expected);
      return absl::OkStatus();
    }));
  }

  static void ExpectSame(std::map<std::string, std::string> answers,
                         const std::map<std::string, std::string>& expected) {
    ASSERT_EQ(answers.size(), expected.size());
    for (const auto& [question, answer] : expected) {
      ASSERT_EQ(answers[question], answer) << question;
    }
  }
};

TEST_P(StoresAgreeTest, InAnyOrderAndAsIfExcludedRunsHadNeverCome) {
  model::Runs runs = RandomProject(GetParam()).runs();
  const auto expected = FromFiles(runs);
  ASSERT_GT(expected.size(), 15U);
  ASSERT_THAT(expected.at("history "), testing::HasSubstr("points"));
  std::mt19937 random(GetParam());
  std::shuffle(runs.pointer_begin(), runs.pointer_end(), random);
  ExpectSame(FromFiles(runs), expected);
  std::shuffle(runs.pointer_begin(), runs.pointer_end(), random);
  Upload(runs);
  ExpectStoredAnswers(expected);

  for (int i = 0; i < 10; ++i) {
    ASSERT_OK_AND_ASSIGN(v1::Run run,
                         Call(FindRun, project_.id, runs.rbegin()->id()));
    run.mutable_exclusion()->set_reason("wrong");
    ASSERT_OK(Call(SaveExclusion, project_.id, run));
    runs.RemoveLast();
  }
  ASSERT_OK(Call(RaiseSettingsVersion, project_.id));
  ExpectStoredAnswers(FromFiles(runs));
}

INSTANTIATE_TEST_SUITE_P(Seeds, StoresAgreeTest, testing::Range(1, 7));

}  // namespace

}  // namespace benchwatch::storage
