// The operator's view of the outbox. The API documents each call.
#ifndef SERVICES_ALERTING_TASKS_H_
#define SERVICES_ALERTING_TASKS_H_

#include "absl/status/status.h"
#include "benchwatch/v1/alerting.pb.h"
#include "storage/database/database.h"

namespace benchwatch::alerting {

absl::Status ListTasks(storage::Database& database,
                       const v1::ListTasksRequest& request,
                       v1::ListTasksResponse* response);

absl::Status RetryTasks(storage::Database& database,
                        const v1::RetryTasksRequest& request,
                        v1::RetryTasksResponse* response);

}  // namespace benchwatch::alerting

#endif  // SERVICES_ALERTING_TASKS_H_
