#include "services/runtime/own_hosts.h"

#include <arpa/inet.h>
#include <unistd.h>

#include <climits>
#include <optional>

#include "absl/strings/ascii.h"
#include "re2/re2.h"

namespace benchwatch::runtime {
namespace {

// The host of HOST or HOST:PORT, in lower case and with no final dot. Empty if
// the text is neither.
std::string HostOfAuthority(absl::string_view authority) {
  static const LazyRE2 kAuthority = {
      R"((\[[0-9a-f:.]+\]|[\w.-]*[\w-])\.?(?::\d*)?)"};
  std::string host;
  RE2::FullMatch(absl::AsciiStrToLower(authority), *kAuthority, &host);
  return host;
}

// Nothing if `host` is no IP address.
std::optional<bool> IsLoopbackAddress(const std::string& host) {
  if (in_addr v4{}; inet_pton(AF_INET, host.c_str(), &v4) == 1) {
    return ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  in6_addr v6{};
  if (!host.starts_with('[') ||
      inet_pton(AF_INET6, host.substr(1, host.size() - 2).c_str(), &v6) != 1) {
    return std::nullopt;
  }
  return IN6_IS_ADDR_LOOPBACK(&v6) ||
         (IN6_IS_ADDR_V4MAPPED(&v6) && v6.s6_addr[12] == IN_LOOPBACKNET);
}

}  // namespace

OwnHosts::OwnHosts(const Config& config, const Address& listening)
    : any_address_(!listening.IsLoopback()) {
  std::string public_host;
  RE2::PartialMatch(config.public_url, "://(?:[^/]*@)?([^/?#]*)", &public_host);
  names_ = {"localhost", HostOfAuthority(listening.host),
            HostOfAuthority(config.advertise), HostOfAuthority(public_host),
            HostOfAuthority(any_address_ ? MachineName() : "")};
  names_.erase("");
}

bool OwnHosts::Has(absl::string_view header) const {
  const std::string host = HostOfAuthority(header);
  if (header.empty() || names_.contains(host)) return true;
  const std::optional<bool> loopback = IsLoopbackAddress(host);
  return loopback.has_value() && (*loopback || any_address_);
}

std::string MachineName() {
  char name[HOST_NAME_MAX + 1] = {};
  return gethostname(name, HOST_NAME_MAX) == 0 ? name : "";
}

}  // namespace benchwatch::runtime
