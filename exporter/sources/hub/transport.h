#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "results/result.h"
#include "results/time.h"
#include "sources/hub/response.h"
#include "sources/hub/url.h"

namespace tcid::sources::hub {

struct BodySize {
  std::size_t most = 0;  // After decompression.
  bool exact = false;    // A shorter body is an error too.
};

// Single GET requests through libcurl, with no retry and no redirect. Connections are reused. Thread-safe.
// Honours http_proxy, https_proxy, all_proxy, no_proxy, CURL_CA_BUNDLE and SSL_CERT_FILE.
class Transport {
 public:
  // `timeout` is how long a request may go without receiving anything.
  explicit Transport(Duration timeout);
  ~Transport();

  // Sends `token` unless it is empty. Any HTTP status is a response. An error is Fault::kUnavailable if another attempt
  // might succeed, and its message holds no part of an address.
  Result<Response> Get(const Url& url, const std::string& token, BodySize size, const std::stop_token& stop);

 private:
  class Channel;

  std::unique_ptr<Channel> Borrow();

  Duration timeout_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Channel>> idle_;
};

}  // namespace tcid::sources::hub
