#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/model/normalize.h"
#include "services/statistics/analyze.h"
#include "storage/exclusions.h"
#include "storage/ledger.h"
#include "storage/line_reader.h"
#include "storage/policies.h"
#include "storage/runs.h"
#include "tests/database/fixture.h"

namespace benchwatch::statistics {
namespace {

// Uploads of a made-up repository, as careless CI jobs would send them: late,
// twice, with little ancestry, and for commits that are later abandoned.
class RandomUploads {
 public:
  explicit RandomUploads(int seed) : random_(seed) {}

  int Below(int count) { return static_cast<int>(random_() % count); }
  std::string AnyRevision() { return absl::StrCat("c", Below(Count() + 1)); }
  const char* AnyEnvironment() { return Below(4) == 0 ? "nightly" : "usual"; }

  v1::Run Next() {
    v1::Run run;
    const int kind = Below(10);
    int commit = 0;
    if (kind < 2) {
      run.mutable_pull_request()->set_number(1 + Below(3));
      commit = AddCommit(Near(main_));
    } else if (kind == 2) {
      run.set_branch("feature");
      commit = Below(3) == 0 ? Near(main_) : AddCommit(Near(main_));
    } else if (kind == 3) {
      run.set_branch("release");
      commit = release_ = AddCommit(release_ < 0 ? main_ : release_);
    } else if (kind == 4) {
      commit = Near(main_);
    } else {
      if (Below(8) == 0) main_ = Near(main_);
      if (Below(3) == 0) main_ = AddCommit(main_);
      commit = main_ = AddCommit(main_);
    }
    run.set_commit(absl::StrCat("c", commit));
    for (int depth = Below(4); depth > 0 && commit > 0; --depth) {
      v1::Commit& known = *run.add_ancestry();
      known.set_revision(absl::StrCat("c", commit));
      known.mutable_time()->set_seconds(1000 + commit);
      commit = parents_[commit];
      known.add_parents(absl::StrCat("c", commit));
    }
    run.set_environment(AnyEnvironment());
    run.set_request_id(absl::StrCat(++uploads_));
    run.mutable_start_time()->set_seconds(1000 + Count());
    *run.add_measurements() =
        test::FromText<v1::Measurement>("benchmark: 'b' value: 1");
    model::NormalizeRun(&run);
    return run;
  }

 private:
  int Count() const { return static_cast<int>(parents_.size()); }
  int AddCommit(int parent) {
    parents_.push_back(parent);
    return Count() - 1;
  }
  int Near(int commit) {
    for (int steps = Below(4); steps > 0; --steps) commit = parents_[commit];
    return commit;
  }

  std::mt19937 random_;
  std::vector<int> parents_ = {0};
  int main_ = 0;
  int release_ = -1;
  int uploads_ = 0;
};

std::vector<std::string> RevisionsOfLine(const model::Line& line) {
  std::vector<std::string> revisions;
  revisions.reserve(line.commits().size());
  for (const v1::Commit& commit : line.commits()) {
    revisions.push_back(commit.revision());
  }
  return revisions;
}

std::vector<int64_t> IdsOfRuns(absl::Span<const model::TimelineRun> runs) {
  std::vector<int64_t> ids;
  ids.reserve(runs.size());
  for (const model::TimelineRun& entry : runs) ids.push_back(entry.run->id());
  return ids;
}

class SavedLinesTest : public test::DatabaseTest {
 protected:
  void Store(v1::Run run) {
    model::Runs runs;
    runs.Add(std::move(run));
    ASSERT_OK(Call(storage::StoreRuns, project_, &runs, storage::Uploader()));
  }

  void Store(const std::string& text) {
    auto run = test::FromText<v1::Run>(
        "environment: 'usual' measurements { benchmark: 'b' value: 1 } " +
        text);
    run.set_request_id(run.commit());
    model::NormalizeRun(&run);
    Store(std::move(run));
  }

  void Analyze() {
    v1::AnalyzeRunsRequest request;
    request.set_project(project_.name);
    v1::AnalyzeRunsResponse response;
    const auto never = [] { return false; };
    ASSERT_OK(AnalyzeRuns(*database_, request, never, &response));
  }

  // Expects the reader to agree with the ledger on the line to `revision`, or
  // to the tip. Returns whether it did without the ledger.
  bool ReadsAsTheLedger(const std::string& revision, const std::string& branch,
                        const std::string& environment = "usual") {
    SCOPED_TRACE(absl::StrCat(revision, " on ", branch, " in ", environment));
    bool quick = false;
    EXPECT_OK(
        database_->Read([&](storage::Transaction& transaction) -> absl::Status {
          ASSIGN_OR_RETURN(const storage::Project project,
                           storage::FindProject(transaction, project_.name));
          ASSIGN_OR_RETURN(const storage::Ledger ledger,
                           storage::LoadLedger(transaction, project));
          const model::Line expected =
              revision.empty() ? ledger.graph.BranchLine(branch)
                               : ledger.graph.LineTo(revision, branch);
          storage::LineReader reader(transaction, project);
          ASSIGN_OR_RETURN(const storage::LazyLine line,
                           revision.empty() ? reader.BranchLine(branch)
                                            : reader.LineTo(revision, branch));
          quick = !reader.read_ledger();
          return ExpectSame(line, expected, ledger.runs, environment);
        }));
    return quick;
  }

  static absl::Status ExpectSame(const storage::LazyLine& line,
                                 const model::Line& expected,
                                 const model::Runs& runs,
                                 const std::string& environment) {
    constexpr int kNewest = 5;
    const std::vector<std::string> revisions = RevisionsOfLine(expected);
    EXPECT_EQ(line.size(), std::ssize(revisions));
    if (revisions.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const model::Line whole, line.Since(revisions.front()));
    EXPECT_EQ(RevisionsOfLine(whole), revisions);
    ASSIGN_OR_RETURN(const auto among, line.Among({"c3", "c20", "nothing"}));
    for (const char* name : {"c3", "c20", "nothing"}) {
      EXPECT_EQ(among.contains(name), expected.Find(name).has_value());
    }
    std::vector<int64_t> ids;
    for (const model::Timeline& timeline :
         model::MakeTimelines(expected, runs)) {
      if (timeline.environment != environment) continue;
      const int end = static_cast<int>(timeline.commits.size());
      ids = IdsOfRuns(model::RunsAt(timeline, end - kNewest, end));
    }
    ASSIGN_OR_RETURN(const storage::Stretch stretch,
                     line.Measured(environment, kNewest, /*outlines=*/false));
    EXPECT_EQ(IdsOfRuns(stretch.timeline.runs), ids);
    for (const v1::Commit& commit : stretch.line.commits()) {
      const int at = expected.Find(commit.revision()).value_or(0);
      EXPECT_EQ(test::Diff(commit.time(), expected.commits()[at].time()), "");
    }
    return absl::OkStatus();
  }

  std::string VersionOfSavedLine() {
    return Sql("SELECT xmin FROM analyzed_branches WHERE branch = 'main'");
  }
};

class RandomLinesTest : public SavedLinesTest,
                        public testing::WithParamInterface<int> {};

TEST_P(RandomLinesTest, AgreeWithTheLedgerWhateverHasBeenAnalysed) {
  constexpr int kUploads = 50;
  ASSERT_OK(Call(storage::SavePolicy, project_.id,
                 test::FromText<v1::Policy>("tracked_branches: 'release'")));
  RandomUploads uploads(GetParam());
  int quick = 0;
  for (int i = 0; i < kUploads && !HasFailure(); ++i) {
    Store(uploads.Next());
    if (uploads.Below(3) > 0) Analyze();
    for (const char* branch : {"main", "release", "feature"}) {
      for (const std::string& end : {std::string(), uploads.AnyRevision()}) {
        quick +=
            ReadsAsTheLedger(end, branch, uploads.AnyEnvironment()) ? 1 : 0;
      }
    }
  }
  EXPECT_GT(quick, kUploads);
  EXPECT_LT(quick, 5 * kUploads);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomLinesTest, testing::Range(1, 5));

TEST_F(SavedLinesTest, APullRequestLeavesTheBranchAloneUnlessItFillsAGap) {
  Store("commit: 'a' ancestry { revision: 'a' time { seconds: 1 } }");
  Store(
      "commit: 'c' ancestry { revision: 'c' parents: 'b' time { seconds: 3 } "
      "}");
  Analyze();
  const std::string version = VersionOfSavedLine();

  Store(
      "commit: 'p' pull_request { number: 1 } ancestry { revision: 'p' "
      "parents: 'c' }");
  EXPECT_TRUE(ReadsAsTheLedger("p", "main"));
  Analyze();
  EXPECT_EQ(VersionOfSavedLine(), version);

  Store(
      "commit: 'q' pull_request { number: 2 } ancestry { revision: 'b' "
      "parents: 'a' }");
  EXPECT_FALSE(ReadsAsTheLedger("", "main"));
  Analyze();
  EXPECT_TRUE(ReadsAsTheLedger("", "main"));
  EXPECT_EQ(Sql("SELECT approximate FROM analyzed_branches"), "f");
}

TEST_F(SavedLinesTest, AnUntrackedBranchGoesOnAlongTheDefaultOne) {
  Store("commit: 'a'");
  Store("commit: 'b' ancestry { revision: 'b' parents: 'a' }");
  Analyze();
  const std::string version = VersionOfSavedLine();
  Store(
      "commit: 'f' branch: 'feature' ancestry { revision: 'f' parents: 'a' }");
  Store(
      "commit: 'h' branch: 'shallow' ancestry { revision: 'h' parents: 'g' }");
  Analyze();
  EXPECT_EQ(VersionOfSavedLine(), version);
  EXPECT_TRUE(ReadsAsTheLedger("f", "feature"));
  EXPECT_FALSE(ReadsAsTheLedger("h", "shallow"));
}

TEST_F(SavedLinesTest, AnExclusionCountsAtOnceAndShortensTheLine) {
  Store("commit: 'a'");
  Store("commit: 'b' ancestry { revision: 'b' parents: 'a' }");
  Analyze();
  ASSERT_OK_AND_ASSIGN(v1::Run tip, Call(storage::FindRun, project_.id, 2));
  tip.mutable_exclusion()->set_reason("a bad runner");
  ASSERT_OK(Call(storage::SaveExclusion, project_.id, tip));
  ASSERT_OK(Call(storage::RaiseSettingsVersion, project_.id));
  EXPECT_FALSE(ReadsAsTheLedger("", "main"));
  Analyze();
  EXPECT_TRUE(ReadsAsTheLedger("", "main"));
  EXPECT_EQ(Sql("SELECT string_agg(revision, ' ') FROM branch_commits"), "a");
}

TEST_F(SavedLinesTest, ALateRunOfAnOldCommitRewritesOnlyItsRow) {
  std::string ancestry;
  for (int i = 1; i <= 600; ++i) {
    absl::StrAppend(&ancestry, "ancestry { revision: 'c", i, "' parents: 'c",
                    i - 1, "' }");
  }
  Store("commit: 'c600' " + ancestry);
  Analyze();
  Store("commit: 'c300'");
  Analyze();
  EXPECT_TRUE(ReadsAsTheLedger("c400", "main"));
  EXPECT_EQ(
      Sql(absl::StrCat(
          "SELECT string_agg(revision, ' ') FROM branch_commits WHERE xmin = '",
          VersionOfSavedLine(), "'")),
      "c300");
}

}  // namespace

}  // namespace benchwatch::statistics
