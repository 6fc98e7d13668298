// The names under which a server expects to be asked for its pages.
//
// In DNS rebinding, a web site points its own name at the server, so that a
// visitor's browser lets it read the answers. The Host header gives that away.
#ifndef SERVICES_RUNTIME_OWN_HOSTS_H_
#define SERVICES_RUNTIME_OWN_HOSTS_H_

#include <set>
#include <string>

#include "absl/strings/string_view.h"
#include "services/runtime/config.h"

namespace benchwatch::runtime {

// Loopback, and the hosts of --http, --advertise and --public-url. A server
// that listens beyond loopback also has the machine's name and all IP
// addresses, which no one can rebind.
class OwnHosts {
 public:
  OwnHosts(const Config& config, const Address& listening);

  // `header` is the value of Host. Its port does not count, as a tunnel changes
  // it. An empty one is accepted, since no browser sends that.
  bool Has(absl::string_view header) const;

 private:
  std::set<std::string> names_;
  bool any_address_;
};

// Empty if it is unknown.
std::string MachineName();

}  // namespace benchwatch::runtime

#endif  // SERVICES_RUNTIME_OWN_HOSTS_H_
