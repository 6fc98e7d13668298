// What /metrics shows. Labels that users name are capped: see Gauges.
#ifndef SERVICES_RUNTIME_METRICS_H_
#define SERVICES_RUNTIME_METRICS_H_

#include <cstdint>
#include <string>

#include "absl/time/time.h"
#include "prometheus/counter.h"
#include "prometheus/histogram.h"
#include "prometheus/registry.h"
#include "storage/database/database.h"

namespace benchwatch::runtime {

// Thread-safe.
class Metrics {
 public:
  Metrics();

  void CountRpc(const std::string& method, const std::string& code,
                absl::Duration duration);
  void CountStoredRun(int64_t points);
  // `outcome` is "done", "retry" or "parked".
  void CountTask(const std::string& topic, const std::string& outcome);
  // One try at telling a destination. `kind` is as in the config, such as
  // "github", and `outcome` is "delivered" or "failed".
  void CountDelivery(const std::string& kind, const std::string& outcome);

  // In Prometheus's text format, with the outbox as it is now.
  std::string Scrape(storage::Database& database);

 private:
  prometheus::Registry registry_;
  prometheus::Family<prometheus::Counter>& rpcs_;
  prometheus::Family<prometheus::Histogram>& rpc_seconds_;
  prometheus::Family<prometheus::Counter>& tasks_;
  prometheus::Family<prometheus::Counter>& deliveries_;
  prometheus::Counter& runs_;
  prometheus::Counter& points_;
};

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_METRICS_H_
