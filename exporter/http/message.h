#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "http/refusal.h"

namespace tcid::http {

inline constexpr std::size_t kMaxRequestBodyBytes = 256 << 10;

// The body of a request to a path for which ServerOptions::streams_body holds. None of it has been read when the
// handler is called, and a client that asks whether to send it is told to only by Read.
class StreamedBody {
 public:
  // Takes the next part of the body. Returns false to stop.
  using Sink = std::function<bool(std::string_view part)>;

  virtual ~StreamedBody() = default;

  // Gives the whole body to `sink`, or says why not. A body that is declared to be over `most_bytes` is not read at
  // all. Call it at most once.
  virtual std::optional<HttpError> Read(std::uint64_t most_bytes, const Sink& sink) = 0;
};

// The headers that tell which site's page has made a browser send a request. Each may be empty.
struct Sender {
  std::string fetch_site;  // Sec-Fetch-Site.
  std::string origin;
  std::string host;
};

struct Request {
  std::string method;  // GET, POST or DELETE. HEAD arrives as GET.
  std::string path;    // Percent-decoded.
  std::map<std::string, std::string> query;
  bool accepts_gzip = false;
  std::string authorization;  // The header's value. Never log it.
  std::string user;           // Whose password has been checked. Empty if none was asked for.
  Sender sender;
  std::string body;                       // As sent, at most kMaxRequestBodyBytes.
  StreamedBody* streamed_body = nullptr;  // Set instead of `body`, and valid until the handler returns.
};

struct Response {
  int status = 200;
  std::string content_type = "text/plain; charset=utf-8";
  std::vector<std::pair<std::string, std::string>> headers;
  // Sent one after another, exactly as they are: never copied and never compressed.
  std::vector<std::shared_ptr<const std::string>> body;
};

// Called from many threads at once.
using Handler = std::function<Response(const Request&)>;

inline std::shared_ptr<const std::string> Share(std::string text) {
  return std::make_shared<const std::string>(std::move(text));
}

// A line of plain text.
inline Response TextResponse(int status, const std::string& line) {
  return {.status = status, .body = {Share(line + "\n")}};
}

}  // namespace tcid::http
