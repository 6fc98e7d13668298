// The webhook by which a forge reports replies: adding it, and knowing whether
// it works.
#ifndef SERVICES_ALERTING_REPLIES_WEBHOOK_SETUP_H_
#define SERVICES_ALERTING_REPLIES_WEBHOOK_SETUP_H_

#include <string>

#include "absl/status/statusor.h"
#include "benchwatch/v1/alerting.pb.h"
#include "services/alerting/link.h"
#include "services/runtime/runtime.h"
#include "storage/queues/replies.h"

namespace benchwatch::alerting {

// Below the server's public URL.
inline constexpr char kWebhookPath[] = "hooks/forge";
// The parameter of that address that names a destination.
inline constexpr char kWebhookParameter[] = "repository";

// The secret of one destination's webhook, which a project's admin may know.
// It follows from the server's, which is that of a webhook for all
// repositories. Empty if the server has none.
absl::StatusOr<std::string> WebhookSecretOf(const runtime::Config& config,
                                            const std::string& destination);

// Whether a reply would be reported, as far as we know.
bool IsWorking(const storage::WebhookState& webhook);

// For RepositoryCheck::reply_problem.
absl::StatusOr<std::string> FindReplyProblem(runtime::Runtime& runtime,
                                             const std::string& project,
                                             Link& link);

absl::Status SetUpWebhook(runtime::Runtime& runtime, InstallationTokens& tokens,
                          const v1::SetUpWebhookRequest& request,
                          v1::SetUpWebhookResponse* response);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_REPLIES_WEBHOOK_SETUP_H_
