#include "experiments/ranks/network.h"

#include <arpa/inet.h>
#include <glib.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>

#include <algorithm>
#include <vector>

#include "kernels/core/error.h"

namespace inkmend {
namespace {

std::string dotted(const sockaddr* address) {
  char text[INET_ADDRSTRLEN] = "";
  return inet_ntop(AF_INET, &reinterpret_cast<const sockaddr_in*>(address)->sin_addr, text, sizeof text);
}

std::vector<std::string> outward_addresses(const char* only_interface) {
  std::vector<std::string> addresses;
  ifaddrs* all = nullptr;
  if (getifaddrs(&all) != 0) return addresses;
  for (const ifaddrs* at = all; at; at = at->ifa_next) {
    if (!at->ifa_addr || at->ifa_addr->sa_family != AF_INET) continue;
    const bool wanted = only_interface ? std::string_view(at->ifa_name) == only_interface
                                       : (at->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING;
    if (wanted) addresses.push_back(dotted(at->ifa_addr));
  }
  freeifaddrs(all);
  return addresses;
}

std::vector<std::string> addresses_of(const std::string& name) {
  std::vector<std::string> addresses;
  addrinfo hints{}, *all = nullptr;
  hints.ai_family = AF_INET;
  if (getaddrinfo(name.c_str(), nullptr, &hints, &all) != 0) return addresses;
  for (const addrinfo* at = all; at; at = at->ai_next) addresses.push_back(dotted(at->ai_addr));
  freeaddrinfo(all);
  return addresses;
}

}  // namespace

std::string keep_to_loopback() {
  setenv("NCCL_SOCKET_IFNAME", "=lo", 1);
  unsetenv("NCCL_COMM_ID");  // an address, which would take precedence
  return "127.0.0.1";
}

std::string outward_address() {
  const char* interface = std::getenv("GLOO_SOCKET_IFNAME");
  const std::vector<std::string> own = outward_addresses(interface);
  if (own.empty()) {
    fail("{} has no IPv4 address on {}; name the ranks' network in GLOO_SOCKET_IFNAME", g_get_host_name(),
         interface ? interface : "any network");
  }
  if (own.size() == 1) return own[0];
  // Not simply the name's address, which on Debian is a loopback one.
  const std::vector<std::string> named = addresses_of(g_get_host_name());
  const auto both = std::find_first_of(own.begin(), own.end(), named.begin(), named.end());
  return both != own.end() ? *both : own[0];
}

}  // namespace inkmend
