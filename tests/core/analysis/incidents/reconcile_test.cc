#include "core/analysis/incidents/reconcile.h"

#include "absl/strings/str_cat.h"
#include "tests/support/matchers.h"

namespace benchwatch::analysis {
namespace {

// Plays successive analyses of commits "0" to "99", as the server stores them.
class ReconcileTest : public testing::Test {
 protected:
  using Group = std::vector<v1::Finding>;

  static v1::Finding At(const std::string& benchmark, int good, int bad,
                        v1::Kind kind = v1::KIND_STEP) {
    v1::Finding finding;
    finding.set_benchmark(benchmark);
    finding.set_kind(kind);
    finding.set_effect(v1::EFFECT_REGRESSION);
    finding.set_last_good_commit(absl::StrCat(good));
    finding.set_commit(absl::StrCat(bad));
    finding.set_first_bad_commit(finding.commit());
    return finding;
  }

  Reconciled Analyze(const std::vector<Group>& found,
                     v1::State state = v1::STATE_OPEN) {
    std::vector<v1::Commit> commits(100);
    for (int i = 0; i < 100; ++i) commits[i].set_revision(absl::StrCat(i));
    std::vector<v1::Finding> findings;
    std::vector<IncidentGroup> groups;
    for (const Group& members : found) {
      IncidentGroup& group = groups.emplace_back();
      group.incident.set_state(state);
      group.incident.set_last_good_commit(members[0].last_good_commit());
      group.incident.set_commit(members[0].commit());
      for (const v1::Finding& finding : members) {
        group.findings.push_back(static_cast<int>(findings.size()));
        findings.push_back(finding);
      }
    }
    Reconciled result = Reconcile(
        known_, model::FirstParentHistory(commits, false), findings, groups);
    Remember(result);
    return result;
  }

 private:
  void Remember(const Reconciled& result) {
    for (const v1::Finding& finding : known_.findings) {
      known_.withdrawn_findings.push_back(finding);
    }
    known_.findings = result.findings;
    for (const v1::Finding& finding : result.findings) {
      std::erase_if(known_.withdrawn_findings,
                    [&](const auto& old) { return old.id() == finding.id(); });
      known_.last_finding_id = std::max(known_.last_finding_id, finding.id());
    }
    known_.incidents = result.incidents;
    for (const v1::Incident& incident : result.incidents) {
      known_.last_incident_id =
          std::max(known_.last_incident_id, incident.id());
    }
  }

  PreviousAnalysis known_{.branch = "main"};
};

TEST_F(ReconcileTest, IdsSurviveARangeThatNarrowsAndMoves) {
  EXPECT_THAT(Analyze({{At("a", 10, 20)}}).news, testing::ElementsAre(1));
  for (const auto& [good, bad] : {std::pair(14, 15), std::pair(15, 16)}) {
    const Reconciled result = Analyze({{At("a", good, bad)}});
    EXPECT_EQ(result.findings[0].id(), 1);
    EXPECT_EQ(result.findings[0].incident_id(), 1);
    EXPECT_THAT(result.news, testing::IsEmpty());
  }
}

TEST_F(ReconcileTest, AChangeElsewhereIsAnotherIncident) {
  Analyze({{At("a", 10, 11)}});
  const Reconciled result = Analyze({{At("a", 40, 41)}});
  EXPECT_EQ(result.findings[0].id(), 2);
  ASSERT_EQ(result.incidents.size(), 2U);
  EXPECT_EQ(result.incidents[1].id(), 1);
  EXPECT_EQ(result.incidents[1].state(), v1::STATE_WITHDRAWN);
  EXPECT_THAT(result.news, testing::ElementsAre(1, 2));
}

TEST_F(ReconcileTest, AWithdrawnFindingComesBackAsItself) {
  Analyze({{At("a", 10, 11)}});
  Analyze({});
  const Reconciled result = Analyze({{At("a", 10, 11)}});
  EXPECT_EQ(result.findings[0].id(), 1);
  EXPECT_EQ(result.incidents[0].id(), 1);
  EXPECT_THAT(result.news, testing::ElementsAre(1));
}

TEST_F(ReconcileTest, AMergeKeepsTheOldestId) {
  Analyze({{At("a", 10, 11)}, {At("b", 11, 12)}});
  const Reconciled result = Analyze({{At("b", 11, 12), At("a", 11, 12)}});
  ASSERT_EQ(result.incidents.size(), 1U);
  EXPECT_EQ(result.incidents[0].id(), 1);
  EXPECT_EQ(result.incidents[0].findings_size(), 2);
  EXPECT_THAT(result.merges, testing::ElementsAre(testing::Pair(2, 1)));
  EXPECT_THAT(result.news, testing::IsEmpty());
}

TEST_F(ReconcileTest, InASplitTheLargerPartKeepsTheId) {
  Analyze({{At("a", 10, 20), At("b", 10, 20), At("c", 10, 20)}});
  const Reconciled result =
      Analyze({{At("a", 11, 12)}, {At("b", 17, 18), At("c", 17, 18)}});
  EXPECT_EQ(result.incidents[0].id(), 2);
  EXPECT_EQ(result.incidents[1].id(), 1);
  EXPECT_THAT(result.news, testing::ElementsAre(2));
}

TEST_F(ReconcileTest, AStepThatTurnsOutToBeADriftIsNoSecondIncident) {
  Analyze({{At("a", 10, 11)}});
  const Reconciled result = Analyze({{At("a", 9, 10, v1::KIND_DRIFT)}});
  EXPECT_EQ(result.findings[0].id(), 2);
  ASSERT_EQ(result.incidents.size(), 1U);
  EXPECT_EQ(result.incidents[0].id(), 1);
  EXPECT_THAT(result.news, testing::IsEmpty());
}

TEST_F(ReconcileTest, AChangeOfStateIsNews) {
  Analyze({{At("a", 10, 11)}});
  EXPECT_THAT(Analyze({{At("a", 10, 11)}}, v1::STATE_RECOVERED).news,
              testing::ElementsAre(1));
}

}  // namespace
}  // namespace benchwatch::analysis
