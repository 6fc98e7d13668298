// The outbox's topics. The names are stored.
#ifndef SERVICES_RUNTIME_TOPICS_H_
#define SERVICES_RUNTIME_TOPICS_H_

namespace benchwatch::runtime {

// From ingestion to statistics: an AnalyzeRunsRequest.
inline constexpr char kAnalyzeTopic[] = "analyze";
// From statistics to alerting: an AnnounceIncidentRequest.
inline constexpr char kAnnounceTopic[] = "announce";
// The same for a pull request: an AnnouncePullRequestRequest.
inline constexpr char kReviewTopic[] = "review";
// From alerting to the destination that names the lane: a Notification,
// unless the subject is one of those below.
inline constexpr char kDeliverTopic[] = "deliver";

// How the subject of a delivery about a pull request begins. Its payload is an
// AnnouncePullRequestRequest, where an incident's is a Notification.
inline constexpr char kPullRequestSubject[] = "pull request ";
// The same for one that answers replies. Its payload is a ReplyTask.
inline constexpr char kReplySubject[] = "reply ";

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_TOPICS_H_
