#include "storage/findings/findings.h"

#include <string>
#include <vector>

#include "storage/findings/incidents.h"
#include "tests/database/fixture.h"

namespace benchwatch::storage {
namespace {

class StoredFindingsTest : public test::DatabaseTest {
 protected:
  // The ids of the rows that the newest of the table's transactions wrote.
  std::string LastWritten(const std::string& id, const std::string& table) {
    return Sql("SELECT array_agg(" + id + " ORDER BY " + id + ") FROM " +
               table +
               " GROUP BY xmin::text::bigint ORDER BY xmin::text::bigint DESC");
  }

  const model::FirstParentHistory first_parents_;
};

TEST_F(StoredFindingsTest, OnlyFindingsThatDifferAreWrittenAgain) {
  const Branch branch{project_.id, "main"};
  std::vector<v1::Finding> findings(3);
  for (int id = 0; v1::Finding & finding : findings) finding.set_id(++id);
  ASSERT_OK(Call(ReplaceFindings, branch, first_parents_, findings));
  EXPECT_EQ(LastWritten("id", "findings"), "{1,2,3}");
  findings[1].set_points_after(5);
  ASSERT_OK(Call(ReplaceFindings, branch, first_parents_, findings));
  EXPECT_EQ(LastWritten("id", "findings"), "{2}");
}

TEST_F(StoredFindingsTest, OnlyIncidentsThatDifferAreWrittenAgain) {
  const Branch branch{project_.id, "main"};
  std::vector<v1::Incident> incidents(3);
  for (int id = 0; v1::Incident & incident : incidents) incident.set_id(++id);
  ASSERT_OK(Call(SaveIncidents, branch, first_parents_, incidents));
  EXPECT_EQ(LastWritten("incident_id", "incident_states"), "{1,2,3}");
  incidents[1].set_finding_count(5);
  ASSERT_OK(Call(SaveIncidents, branch, first_parents_, incidents));
  EXPECT_EQ(LastWritten("incident_id", "incident_states"), "{2}");
}

}  // namespace
}  // namespace benchwatch::storage
