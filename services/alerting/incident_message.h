// What people are told of an incident: a few lines, and a link to the rest.
#ifndef SERVICES_ALERTING_INCIDENT_MESSAGE_H_
#define SERVICES_ALERTING_INCIDENT_MESSAGE_H_

#include <string>

#include "benchwatch/v1/alerting.pb.h"
#include "core/report/forge_links.h"

namespace benchwatch::alerting {

// In Markdown, for the pull request that brought it in.
std::string IncidentComment(const v1::Notification& notification,
                            const report::ForgeLinks& links);

// The JSON for one of Slack's incoming webhooks.
std::string SlackMessage(const v1::Notification& notification,
                         const report::ForgeLinks& links);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_INCIDENT_MESSAGE_H_
