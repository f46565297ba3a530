#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "results/time.h"

namespace tcid::sources::hub {

// No server can make a source wait longer than this between two requests.
inline constexpr Duration kLongestPause = std::chrono::hours(1);

class Headers {
 public:
  // Takes one line as it arrives. A status line starts afresh, and a repeated header joins the first with a comma.
  void AddLine(std::string_view line);

  // `name` is in lower case. Empty if the header is absent.
  std::string_view Get(std::string_view name) const;

 private:
  std::map<std::string, std::string, std::less<>> values_;
};

struct Response {
  int status = 0;
  Headers headers;
  std::string body;  // Only with status 200.
};

// The target of Link: <...>; rel="next", as it was sent.
std::optional<std::string> NextPage(const Headers& headers);

// How long the server wants to be left alone: until a used-up RateLimit is reset, or as Retry-After says.
// Between zero and kLongestPause.
Duration RequestedPause(const Headers& headers, Time now);

// "HTTP 401 (...)", with what that means on the Hub. Quotes nothing of the server's, which might echo a secret.
std::string Explain(const Response& response);

}  // namespace tcid::sources::hub
