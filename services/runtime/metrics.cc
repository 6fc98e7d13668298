#include "services/runtime/metrics.h"

#include <utility>
#include <vector>

#include "prometheus/gauge.h"
#include "prometheus/text_serializer.h"
#include "services/runtime/topics.h"
#include "storage/findings/reporting.h"
#include "storage/queues/outbox.h"

namespace benchwatch::runtime {
namespace {

template <typename Builder>
auto& AddFamily(Builder builder, prometheus::Registry& registry,
                const std::string& name, const std::string& help) {
  return builder.Name("benchwatch_" + name).Help(help).Register(registry);
}

void ShowBacklogs(std::vector<storage::Backlog> backlogs,
                  prometheus::Registry& registry) {
  auto& tasks = AddFamily(prometheus::BuildGauge(), registry, "outbox_tasks",
                          "Handed-on work that is not done yet.");
  auto& age =
      AddFamily(prometheus::BuildGauge(), registry, "outbox_age_seconds",
                "The age of the oldest task that is not parked.");
  for (const char* topic :
       {kAnalyzeTopic, kAnnounceTopic, kReviewTopic, kDeliverTopic}) {
    backlogs.push_back({topic});
  }
  for (const storage::Backlog& backlog : backlogs) {
    tasks.Add({{"topic", backlog.topic}, {"state", "waiting"}})
        .Increment(backlog.waiting);
    tasks.Add({{"topic", backlog.topic}, {"state", "parked"}})
        .Increment(backlog.parked);
    age.Add({{"topic", backlog.topic}}).Increment(backlog.age_seconds);
  }
}

void ExportGauges(const storage::Gauges& gauges, const std::string& name,
                  const std::string& help,
                  const std::vector<std::string>& label_names,
                  prometheus::Registry& registry) {
  auto& family = AddFamily(prometheus::BuildGauge(), registry, name, help);
  for (const storage::Gauges::Reading& reading : gauges.kept) {
    prometheus::Labels labels;
    for (size_t i = 0; i < label_names.size(); ++i)
      labels[label_names[i]] = reading.names[i];
    family.Add(labels).Set(reading.value);
  }
  AddFamily(
      prometheus::BuildGauge(), registry, "omitted_label_sets",
      "How many label sets of a metric were left out, as there are too many.")
      .Add({{"metric", "benchwatch_" + name}})
      .Set(gauges.omitted);
}

void MeasureDatabase(storage::Database& database,
                     prometheus::Registry& registry) {
  std::vector<storage::Backlog> backlogs;
  storage::Gauges incidents;
  storage::Gauges last_runs;
  const absl::Status status =
      database.Read([&](storage::Transaction& transaction) -> absl::Status {
        ASSIGN_OR_RETURN(backlogs, storage::MeasureBacklog(transaction));
        ASSIGN_OR_RETURN(incidents, storage::CountOpenIncidents(transaction));
        ASSIGN_OR_RETURN(last_runs, storage::FindLastRunTimes(transaction));
        return absl::OkStatus();
      });
  AddFamily(prometheus::BuildGauge(), registry, "database_up",
            "1 if PostgreSQL answered during this scrape.")
      .Add({})
      .Set(status.ok() ? 1 : 0);
  if (!status.ok()) return;
  ShowBacklogs(std::move(backlogs), registry);
  ExportGauges(incidents, "open_incidents",
               "Confirmed regressions that have not recovered.",
               {"project", "branch", "triage", "imported"}, registry);
  ExportGauges(last_runs, "last_run_timestamp_seconds",
               "When an environment's newest run arrived.",
               {"project", "environment"}, registry);
}

}  // namespace

Metrics::Metrics()
    : rpcs_(AddFamily(prometheus::BuildCounter(), registry_, "rpcs_total",
                      "Calls answered, by method and status code.")),
      rpc_seconds_(AddFamily(prometheus::BuildHistogram(), registry_,
                             "rpc_duration_seconds", "How long calls took.")),
      tasks_(AddFamily(prometheus::BuildCounter(), registry_,
                       "task_attempts_total",
                       "Tries at handed-on work, by topic and outcome.")),
      deliveries_(AddFamily(
          prometheus::BuildCounter(), registry_, "deliveries_total",
          "Tries at telling a destination, by its kind and the outcome.")),
      runs_(AddFamily(prometheus::BuildCounter(), registry_,
                      "runs_stored_total", "New runs stored.")
                .Add({})),
      points_(AddFamily(prometheus::BuildCounter(), registry_,
                        "points_stored_total", "Their measurements.")
                  .Add({})) {}

void Metrics::CountRpc(const std::string& method, const std::string& code,
                       absl::Duration duration) {
  rpcs_.Add({{"method", method}, {"code", code}}).Increment();
  rpc_seconds_
      .Add({{"method", method}},
           prometheus::Histogram::BucketBoundaries{0.005, 0.025, 0.1, 0.25, 1,
                                                   2.5, 10, 60})
      .Observe(absl::ToDoubleSeconds(duration));
}

void Metrics::CountStoredRun(int64_t points) {
  runs_.Increment();
  points_.Increment(points);
}

void Metrics::CountTask(const std::string& topic, const std::string& outcome) {
  tasks_.Add({{"topic", topic}, {"outcome", outcome}}).Increment();
}

void Metrics::CountDelivery(const std::string& kind,
                            const std::string& outcome) {
  deliveries_.Add({{"kind", kind}, {"outcome", outcome}}).Increment();
}

std::string Metrics::Scrape(storage::Database& database) {
  prometheus::Registry current;
  MeasureDatabase(database, current);
  const prometheus::TextSerializer serializer;
  return serializer.Serialize(registry_.Collect()) +
         serializer.Serialize(current.Collect());
}

}  // namespace benchwatch::runtime
