// The address that a rank listens on.
#pragma once
#include <string>

namespace inkmend {

// The loopback address. NCCL is kept to it too.
std::string keep_to_loopback();

// The IPv4 address of the interface in GLOO_SOCKET_IFNAME, or else of the machine's name, or else the first.
std::string outward_address();

}  // namespace inkmend
