#include "http/listener.h"

#include <fmt/core.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <thread>
#include <vector>

#include "logging/log.h"
#include "text/strings.h"

namespace tcid::http {
namespace {

void SetSocketOption(int socket, int level, int option, int value) {
  setsockopt(socket, level, option, &value, sizeof value);
}

// Returns the socket, or -1 with errno set.
int ListenAt(const addrinfo& address) {
  const int socket = ::socket(address.ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (socket < 0) return -1;
  // Never SO_REUSEPORT, with which a second daemon would bind too and take a share of the requests.
  SetSocketOption(socket, SOL_SOCKET, SO_REUSEADDR, 1);
  if (address.ai_family == AF_INET6) SetSocketOption(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  if (bind(socket, address.ai_addr, address.ai_addrlen) == 0 && listen(socket, SOMAXCONN) == 0) return socket;
  const int cause = errno;
  close(socket);
  errno = cause;
  return -1;
}

}  // namespace

Result<std::unique_ptr<Listener>> Listener::Bind(std::string_view address) {
  const auto refuse = [&](Fault fault, std::string_view cause) {
    return Fail(fault, fmt::format(R"(cannot listen on "{}": {})", address, cause));
  };
  const std::size_t colon = address.rfind(':');
  std::string_view host = address.substr(0, colon);
  const std::string port(address.substr(colon + 1));
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  if (colon == std::string_view::npos || !text::ParseNumber<std::uint16_t>(port) ||
      (!bracketed && host.find_first_of(":/") != std::string_view::npos)) {
    return refuse(Fault::kMalformed, "expected an address such as 127.0.0.1:10325, [::1]:10325 or :10325");
  }

  const addrinfo hints{.ai_flags = AI_PASSIVE | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.empty() ? nullptr : std::string(host).c_str(), port.c_str(), &hints, &found)) {
    return refuse(Fault::kUnavailable, gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);

  // As in Go's exporters: every interface means IPv6 and IPv4 together, and a name means its IPv4 address.
  std::vector<const addrinfo*> candidates;
  for (const addrinfo* each = found; each != nullptr; each = each->ai_next) candidates.push_back(each);
  const int preferred = host.empty() ? AF_INET6 : AF_INET;
  std::stable_partition(candidates.begin(), candidates.end(),
                        [&](const addrinfo* each) { return each->ai_family == preferred; });

  for (const addrinfo* candidate : candidates) {
    if (const int socket = ListenAt(*candidate); socket >= 0) return std::make_unique<Listener>(socket);
    if (errno == EADDRINUSE) {
      return refuse(Fault::kUnavailable, "address already in use; stop what holds it, or change --web.listen-address");
    }
  }
  return refuse(Fault::kUnavailable, std::generic_category().message(errno));
}

Listener::~Listener() { close(socket_); }

std::string Listener::address() const {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
  auto* const bound = reinterpret_cast<sockaddr*>(&storage);
  getsockname(socket_, bound, &size);
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  getnameinfo(bound, size, host.data(), host.size(), port.data(), port.size(), NI_NUMERICHOST | NI_NUMERICSERV);
  return storage.ss_family == AF_INET6 ? fmt::format("[{}]:{}", host.data(), port.data())
                                       : fmt::format("{}:{}", host.data(), port.data());
}

std::optional<int> Listener::Accept() {
  bool warned = false;
  while (!stopped_) {
    const int client = accept4(socket_, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (client >= 0) {
      SetSocketOption(client, IPPROTO_TCP, TCP_NODELAY, 1);
      return client;
    }
    if (errno == EINTR || errno == ECONNABORTED || stopped_) continue;
    // Out of descriptors or memory. The client stays queued, so trying again at once would spin.
    if (!warned) logging::Warn("cannot accept connections at present: {}", std::generic_category().message(errno));
    warned = true;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return std::nullopt;
}

void Listener::Stop() {
  stopped_ = true;
  shutdown(socket_, SHUT_RDWR);
}

}  // namespace tcid::http
