#include "storage/queues/outbox.h"

#include "core/model/text.h"

namespace benchwatch::storage {

absl::Status Enqueue(Transaction& transaction, int64_t project_id,
                     const Queue& queue, const std::string& subject,
                     const google::protobuf::MessageLite& payload) {
  return EnqueueAfter(transaction, project_id, queue, subject, payload,
                      absl::ZeroDuration());
}

absl::Status EnqueueAfter(Transaction& transaction, int64_t project_id,
                          const Queue& queue, const std::string& subject,
                          const google::protobuf::MessageLite& payload,
                          absl::Duration delay) {
  return transaction.Execute(
      R"(
      INSERT INTO outbox (project_id, topic, lane, subject, payload, due_time)
      VALUES ($1, $2, $3, $4, $5, now() + $6::interval)
      ON CONFLICT (project_id, topic, lane, subject) DO UPDATE
      SET payload = excluded.payload, generation = outbox.generation + 1,
          attempts = 0, parked = false,
          due_time = least(excluded.due_time, CASE
            WHEN outbox.due_time <= clock_timestamp() THEN outbox.due_time END))",
      {project_id, queue.topic, queue.lane, subject, payload, delay});
}

absl::StatusOr<std::optional<Claim>> ClaimTask(Transaction& transaction,
                                               const Queue& queue,
                                               absl::Duration lease) {
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query(R"(
      UPDATE outbox SET claims = claims + 1, attempts = attempts + 1,
                        lease_end = now() + $3::interval
      WHERE (project_id, id) = (
        SELECT project_id, id FROM outbox
        WHERE topic = $1 AND lane = $2 AND NOT parked AND due_time <= now()
          AND (lease_end IS NULL OR lease_end <= now())
        ORDER BY due_time, id LIMIT 1 FOR UPDATE SKIP LOCKED)
      RETURNING project_id, id, generation, claims, attempts, subject, payload)",
                                     {queue.topic, queue.lane, lease}));
  if (rows.empty()) return std::nullopt;
  return Claim{.project_id = rows.at(0, 0).Integer(),
               .id = rows.at(0, 1).Integer(),
               .generation = rows.at(0, 2).Integer(),
               .number = rows.at(0, 3).Integer(),
               .attempts = static_cast<int>(rows.at(0, 4).Integer()),
               .subject = rows.at(0, 5).Text(),
               .encoded_payload = rows.at(0, 6).Text()};
}

absl::StatusOr<bool> ReserveIdleQueue(Transaction& transaction,
                                      const Queue& queue) {
  constexpr int64_t kAllProjects = 0;
  RETURN_IF_ERROR(transaction.Hold(Lock::kAlerts, kAllProjects));
  ASSIGN_OR_RETURN(const Rows obstacles,
                   transaction.Query(R"(
      SELECT 1 FROM outbox_pauses
      WHERE topic = $1 AND lane = $2 AND resume_time > now()
      UNION ALL
      SELECT 1 FROM outbox
      WHERE topic = $1 AND lane = $2 AND NOT parked AND lease_end > now())",
                                     {queue.topic, queue.lane}));
  return obstacles.empty();
}

absl::Status PauseQueue(Transaction& transaction, const Queue& queue,
                        std::optional<absl::Duration> length) {
  return transaction.Execute(R"(
      INSERT INTO outbox_pauses (topic, lane, length, resume_time)
      SELECT $1, $2, length, now() + length
      FROM coalesce($3::interval, greatest('1 minute', (
        SELECT least(2 * length, '1 hour') FROM outbox_pauses
        WHERE topic = $1 AND lane = $2
          AND resume_time > now() - interval '1 minute'))) AS length
      ON CONFLICT (topic, lane) DO UPDATE
      SET length = excluded.length, resume_time = excluded.resume_time)",
                             {queue.topic, queue.lane, length});
}

absl::Status RenewLease(Transaction& transaction, const Claim& claim,
                        absl::Duration lease) {
  return transaction.Execute(R"(
      UPDATE outbox SET lease_end = now() + $4::interval
      WHERE project_id = $1 AND id = $2 AND claims = $3
        AND lease_end IS NOT NULL)",
                             {claim.project_id, claim.id, claim.number, lease});
}

absl::Status CompleteTask(Transaction& transaction, const Claim& claim) {
  RETURN_IF_ERROR(transaction.Execute(
      R"(
      DELETE FROM outbox
      WHERE project_id = $1 AND id = $2 AND claims = $3 AND generation = $4)",
      {claim.project_id, claim.id, claim.number, claim.generation}));
  // A replacement goes to the back, so that a busy project starves no other.
  return transaction.Execute(R"(
      UPDATE outbox
      SET lease_end = NULL, last_error = '', due_time = now(),
          create_time = now()
      WHERE project_id = $1 AND id = $2 AND claims = $3)",
                             {claim.project_id, claim.id, claim.number});
}

absl::Status FailTask(Transaction& transaction, const Claim& claim,
                      const absl::Status& error,
                      std::optional<absl::Duration> retry_after) {
  return transaction.Execute(
      R"(
      UPDATE outbox
      SET lease_end = NULL, last_error = $5,
          parked = generation = $4 AND $6::interval IS NULL,
          due_time = now() + coalesce(CASE WHEN generation = $4 THEN $6 END, '0')
      WHERE project_id = $1 AND id = $2 AND claims = $3)",
      {claim.project_id, claim.id, claim.number, claim.generation,
       model::ToStorableText(error.message(), 1000), retry_after});
}

absl::Status PostponeTask(Transaction& transaction, const Claim& claim,
                          const absl::Status& cause) {
  return transaction.Execute(R"(
      UPDATE outbox
      SET lease_end = NULL, last_error = $4, attempts = greatest(attempts - 1, 0)
      WHERE project_id = $1 AND id = $2 AND claims = $3)",
                             {claim.project_id, claim.id, claim.number,
                              model::ToStorableText(cause.message(), 1000)});
}

absl::StatusOr<std::vector<TaskState>> ListTasks(Transaction& transaction,
                                                 int64_t project_id,
                                                 const std::string& topic,
                                                 int64_t from_id, int limit) {
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query(R"(
      SELECT id, topic, lane, subject, attempts, last_error, parked,
             extract(epoch FROM create_time)::bigint,
             CASE WHEN resume_time > now()
                  THEN extract(epoch FROM resume_time)::bigint END
      FROM outbox LEFT JOIN outbox_pauses USING (topic, lane)
      WHERE project_id = $1 AND $2 IN ('', topic) AND id >= $3
      ORDER BY id LIMIT $4)",
                                     {project_id, topic, from_id, limit}));
  std::vector<TaskState> tasks(rows.size());
  for (int row = 0; row < rows.size(); ++row) {
    tasks[row] = {
        .id = rows.at(row, 0).Integer(),
        .queue = {rows.at(row, 1).Text(), rows.at(row, 2).Text()},
        .subject = rows.at(row, 3).Text(),
        .attempts = static_cast<int>(rows.at(row, 4).Integer()),
        .last_error = rows.at(row, 5).Text(),
        .parked = rows.at(row, 6).Boolean(),
        .create_time = absl::FromUnixSeconds(rows.at(row, 7).Integer())};
    if (const Field resume = rows.at(row, 8); !resume.is_null()) {
      tasks[row].resume_time = absl::FromUnixSeconds(resume.Integer());
    }
  }
  return tasks;
}

absl::StatusOr<int> RetryTasks(Transaction& transaction, int64_t project_id,
                               std::optional<int64_t> id) {
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      UPDATE outbox SET parked = false, attempts = 0, due_time = now()
      WHERE project_id = $1 AND ($2::bigint IS NULL OR id = $2)
      RETURNING id)",
                                                      {project_id, id}));
  return rows.size();
}

absl::Status DropTasks(Transaction& transaction, int64_t project_id,
                       const std::string& prefix) {
  return transaction.Execute(
      "DELETE FROM outbox WHERE project_id = $1 AND starts_with(lane, $2)",
      {project_id, prefix});
}

absl::StatusOr<std::vector<Backlog>> MeasureBacklog(Transaction& transaction) {
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      SELECT topic, count(*) FILTER (WHERE NOT parked),
             count(*) FILTER (WHERE parked),
             extract(epoch FROM now() - min(create_time)
                                        FILTER (WHERE NOT parked))
      FROM outbox GROUP BY topic)"));
  std::vector<Backlog> backlogs(rows.size());
  for (int row = 0; row < rows.size(); ++row) {
    backlogs[row] = {rows.at(row, 0).Text(), rows.at(row, 1).Integer(),
                     rows.at(row, 2).Integer(),
                     rows.at(row, 3).Real().value_or(0)};
  }
  return backlogs;
}

}  // namespace benchwatch::storage
