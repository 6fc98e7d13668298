#include "core/query/commits.h"

#include <string>

#include "core/query/file_store.h"
#include "tests/support/matchers.h"

namespace benchwatch::query {
namespace {

v1::DescribeCommitsResponse DescribeInSmallProject(const std::string& request) {
  const auto results = test::FromText<v1::Results>(R"(
    runs { commit: "a" ancestry { revision: "a" time { seconds: 1 } } }
    runs { commit: "c"
           ancestry { revision: "c" parents: "b" time { seconds: 3 } tags: "v1" }
           ancestry { revision: "b" parents: "a" time { seconds: 2 }
                      subject: "Unmeasured" author: "Ada" } }
    runs { commit: "z" ancestry { revision: "z" time { seconds: 9 } } }
    runs { commit: "p" pull_request { number: 7 }
           ancestry { revision: "p" parents: "c" author: "Bo" }
           ancestry { revision: "b" parents: "a" author: "Zed" } })");
  FileStore store(results.runs());
  return DescribeCommits(store,
                         test::FromText<v1::DescribeCommitsRequest>(request))
      .value();
}

TEST(DescribeCommitsTest, KnowsTagsAndPullRequestsAndLeavesTheUnknownEmpty) {
  const auto found =
      DescribeInSmallProject(R"(revisions: ["b", "v1", "p", "absent", ""])");
  EXPECT_EQ(found.commits(0).author(), "Ada");
  EXPECT_EQ(found.commits(1).revision(), "c");
  EXPECT_EQ(found.commits(2).author(), "Bo");
  EXPECT_EQ(found.commits(3).revision(), "");
  EXPECT_EQ(found.commits(4).revision(), "");
}

TEST(DescribeCommitsTest, ARangeHasUnmeasuredCommitsAndAdmitsGaps) {
  const auto found = DescribeInSmallProject(R"(range_limit: 2
    ranges { base: "a" head: "p" } ranges { base: "c" head: "z" }
    ranges { base: "c" head: "a" })");
  EXPECT_EQ(found.ranges(0).commit_count(), 3);
  ASSERT_EQ(found.ranges(0).commits_size(), 2);
  EXPECT_EQ(found.ranges(0).commits(0).revision(), "p");
  EXPECT_FALSE(found.ranges(0).incomplete());
  EXPECT_TRUE(found.ranges(1).incomplete());
  EXPECT_EQ(found.ranges(2).commit_count(), 0);
}

}  // namespace
}  // namespace benchwatch::query
