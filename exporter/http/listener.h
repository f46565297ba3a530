#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "results/result.h"

namespace tcid::http {

// A listening TCP socket that no other process can share.
class Listener {
 public:
  // `address` is host:port, [::1]:port, or :port for every interface.
  static Result<std::unique_ptr<Listener>> Bind(std::string_view address);

  explicit Listener(int socket) : socket_(socket) {}
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  std::string address() const;

  // Waits for a client and returns its socket, which does not block and which the caller owns. Empty after Stop.
  std::optional<int> Accept();
  // May be called from any thread.
  void Stop();

 private:
  int socket_;
  std::atomic<bool> stopped_ = false;
};

}  // namespace tcid::http
