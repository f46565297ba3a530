#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "http/message.h"
#include "http/server_limits.h"
#include "results/result.h"

namespace tcid::http {

struct ServerOptions {
  std::string listen_address;             // host:port, :port or [::1]:port. Port 0 takes any that is free.
  std::filesystem::path web_config_file;  // In exporter-toolkit's format. Empty for plain HTTP without passwords.
  std::function<bool(const Request&)> is_public;              // The requests that need no password. Unset: none.
  std::function<bool(const std::string& path)> streams_body;  // The paths whose handler reads the body of a POST.
  ServerLimits limits;
  Duration web_config_check_interval = std::chrono::seconds(5);
};

// Serves HTTP/1.1, one request to a connection, within ServerLimits whatever the clients do. Thread-safe.
class Server {
 public:
  // Reads the web configuration and binds. Clients queue until Start.
  static Result<std::unique_ptr<Server>> Listen(ServerOptions options);

  // Cuts every connection, and waits only for the handlers that are running.
  ~Server();

  // Call once. Every GET, HEAD, POST and DELETE that is admitted goes to `handler`, on up to limits.connections threads
  // at once. An exception from it is logged and answered with 500.
  void Start(Handler handler);

  std::string address() const;  // host:port, as bound.
  bool uses_tls() const;

  // Reads the web configuration and its certificates again; a bad one leaves the old in force.
  // The server also does this by itself when one of those files has changed.
  Result<void> Reload();

  // How many connections were turned away, by reason. Every reason is present.
  std::map<std::string, std::uint64_t> Refusals() const;

 private:
  class Parts;
  explicit Server(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

// Whether Server::Listen would accept this file, with its certificates and keys.
Result<void> CheckWebConfig(const std::filesystem::path& file);

}  // namespace tcid::http
