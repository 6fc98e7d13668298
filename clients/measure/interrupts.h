// Ctrl-C and its kin, put off until the work has cleaned up.
#ifndef CLIENTS_MEASURE_INTERRUPTS_H_
#define CLIENTS_MEASURE_INTERRUPTS_H_

#include <csignal>
#include <utility>
#include <vector>

namespace benchwatch::measure {

// While one lives, SIGINT, SIGTERM and SIGHUP only make Interrupted() true. Its
// destructor then raises the signal, so that the program ends as it would have.
class DeferInterrupts {
 public:
  DeferInterrupts();
  DeferInterrupts(const DeferInterrupts&) = delete;
  DeferInterrupts& operator=(const DeferInterrupts&) = delete;
  ~DeferInterrupts();

 private:
  std::vector<std::pair<int, struct sigaction>> replaced_;
};

bool Interrupted();

}  // namespace benchwatch::measure

#endif  // CLIENTS_MEASURE_INTERRUPTS_H_
