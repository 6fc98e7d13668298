#include "services/alerting/incident_message.h"

#include <string>

#include "tests/support/matchers.h"

namespace benchwatch::alerting {
namespace {

TEST(IncidentMessageTest, ItsCommitOrItsRangeLinksToTheForge) {
  const report::ForgeLinks links("gitea", "https://git.test/a/b");
  const std::string good(40, 'a');
  const std::string bad(40, 'b');
  v1::Notification notification;
  v1::Incident& incident = *notification.mutable_incident();
  incident.set_state(v1::STATE_OPEN);
  incident.set_commit(bad);
  incident.set_last_good_commit(good);
  incident.set_first_bad_commit(bad);
  EXPECT_THAT(
      IncidentComment(notification, links),
      testing::HasSubstr("[`bbbbbbbbbb`](<" + links.Commit(bad) + ">)"));
  incident.set_commit_count(3);
  EXPECT_THAT(SlackMessage(notification, links),
              testing::HasSubstr("<" + links.Diff(good, bad) +
                                 "|`aaaaaaaaaa..bbbbbbbbbb`>"));
}

}  // namespace
}  // namespace benchwatch::alerting
