#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "results/result.h"
#include "sources/net/transport.h"

namespace tcid::cli {

// How a command reaches daemons.
struct ClientOptions {
  std::vector<std::string> urls;
  std::filesystem::path token_file;  // Empty: TCID_TOKEN, if that is set.
  sources::net::Tls tls;
  int retries = 5;
  Duration timeout = std::chrono::minutes(1);
};

// Sends requests to one daemon. No message holds the token, or a password from the address. Thread-safe.
class DaemonClient {
 public:
  using Query = std::vector<std::pair<std::string, std::string>>;  // Empty values are left out.

  // A client for each address. Fails if an address or the token is not valid. A user and password in an address are
  // sent if there is no token.
  static Result<std::vector<std::shared_ptr<DaemonClient>>> OpenEach(const ClientOptions& options);

  // Posts a file to `route`, such as "/api/v1/upload". After a temporary failure, it logs the cause and tries
  // again. So the request must do no harm when it comes twice. Any other status is a response.
  Result<sources::net::Response> Post(const std::string& route, const Query& query, const std::filesystem::path& body);
  Result<sources::net::Response> PostJson(const std::string& route, const Query& query, std::string json);

  // Likewise, but with no token, since a token grants no reading.
  Result<sources::net::Response> Get(const std::string& route, const Query& query);

  // Likewise, for a question that is too long for an address.
  Result<sources::net::Response> Ask(const std::string& route, std::string json);

  // The address without credentials or a trailing slash.
  const std::string& url() const { return url_.Public(); }
  bool has_token() const { return !token_.empty(); }

 private:
  DaemonClient(sources::net::Url url, std::string token, ClientOptions options);

  Result<sources::net::Response> Send(const std::string& route, const Query& query, sources::net::Request request);

  const sources::net::Url url_;
  const std::string token_;
  const ClientOptions options_;
  sources::net::Transport transport_;
};

// "HTTP 422: junit.xml: ends in the middle of a tag". A proxy's error page is left out.
std::string DescribeRefusal(const sources::net::Response& response);

}  // namespace tcid::cli
