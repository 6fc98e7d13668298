#include "services/alerting/announce.h"

#include "services/runtime/topics.h"
#include "storage/findings/incidents.h"
#include "storage/queues/outbox.h"
#include "tests/database/fixture.h"

namespace benchwatch::alerting {
namespace {

class AnnounceTest : public test::DatabaseTest {
 protected:
  // Stores the incident's state, announces it, and returns the event that is
  // then delivered, if any.
  std::string EventAfter(int id, v1::State state, bool imported = false) {
    std::vector<v1::Incident> incidents(1);
    incidents[0].set_id(id);
    incidents[0].set_state(state);
    incidents[0].set_imported(imported);
    EXPECT_OK(Call(storage::SaveIncidents, storage::Branch{project_.id, "main"},
                   model::FirstParentHistory(), incidents));
    return EventOf(id);
  }

  std::string EventOf(int id) {
    v1::AnnounceIncidentRequest request;
    request.set_project("demo");
    request.set_incident_id(id);
    v1::AnnounceIncidentResponse response;
    runtime::Config config;
    config.destinations = {
        {.name = "ours", .lane = "ours", .project = "demo"},
        {.name = "theirs", .lane = "theirs", .project = "other"}};
    EXPECT_OK(AnnounceIncident(*database_, config, request, &response));
    const auto claim =
        Call(storage::ClaimTask, storage::Queue{runtime::kDeliverTopic, "ours"},
             absl::Hours(1))
            .value();
    EXPECT_EQ(response.delivery_count(), claim ? 1 : 0);
    if (!claim) return "";
    v1::Notification notification;
    EXPECT_OK(claim->ParsePayload(&notification));
    EXPECT_OK(Call(storage::CompleteTask, *claim));
    return notification.event();
  }
};

TEST_F(AnnounceTest, EachTransitionIsToldOnce) {
  EXPECT_EQ(EventAfter(1, v1::STATE_PROVISIONAL), "");
  EXPECT_EQ(EventAfter(1, v1::STATE_OPEN), "incident.opened");
  EXPECT_EQ(EventAfter(1, v1::STATE_OPEN), "");
  EXPECT_EQ(EventAfter(1, v1::STATE_RECOVERED), "incident.recovered");
  EXPECT_EQ(EventAfter(1, v1::STATE_RECOVERED), "");
  EXPECT_EQ(EventAfter(1, v1::STATE_OPEN), "incident.reopened");
  EXPECT_EQ(EventAfter(1, v1::STATE_WITHDRAWN), "incident.withdrawn");
  EXPECT_EQ(EventAfter(1, v1::STATE_RECOVERED), "incident.recovered");
}

TEST_F(AnnounceTest, NoOneHearsTheEndOfWhatTheyNeverHeardOf) {
  EXPECT_EQ(EventAfter(1, v1::STATE_OPEN, /*imported=*/true), "");
  EXPECT_EQ(EventAfter(1, v1::STATE_RECOVERED), "");
  EXPECT_EQ(EventAfter(2, v1::STATE_WITHDRAWN), "");
}

TEST_F(AnnounceTest, AMergeOpensNothingAgain) {
  EXPECT_EQ(EventAfter(1, v1::STATE_PROVISIONAL), "");
  EXPECT_EQ(EventAfter(2, v1::STATE_OPEN), "incident.opened");
  ASSERT_OK(Call(storage::MergeIncident, project_.id, 2, 1));
  EXPECT_EQ(EventAfter(1, v1::STATE_OPEN), "");
  EXPECT_EQ(EventOf(2), "");
  EXPECT_EQ(EventAfter(1, v1::STATE_RECOVERED), "incident.recovered");
  EXPECT_EQ(EventOf(2), "");
}

}  // namespace
}  // namespace benchwatch::alerting
