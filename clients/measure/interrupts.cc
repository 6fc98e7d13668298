#include "clients/measure/interrupts.h"

#include <atomic>

namespace benchwatch::measure {
namespace {

std::atomic<int> deferred_signal = 0;

void DeferSignal(int signal) { deferred_signal = signal; }

}  // namespace

DeferInterrupts::DeferInterrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    // As under nohup.
    if (action.sa_handler == SIG_IGN) continue;
    replaced_.emplace_back(signal, action);
    action = {};
    action.sa_handler = DeferSignal;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

DeferInterrupts::~DeferInterrupts() {
  for (const auto& [signal, action] : replaced_) {
    sigaction(signal, &action, nullptr);
  }
  if (const int signal = deferred_signal.exchange(0)) raise(signal);
}

bool Interrupted() { return deferred_signal != 0; }

}  // namespace benchwatch::measure
