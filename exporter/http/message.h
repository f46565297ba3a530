#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace tcid::http {

inline constexpr std::size_t kMaxRequestBodyBytes = 256 << 10;

struct Request {
  std::string method;  // GET or POST. HEAD arrives as GET.
  std::string path;    // Percent-decoded.
  std::map<std::string, std::string> query;
  bool accepts_gzip = false;
  std::string body;  // As sent, at most kMaxRequestBodyBytes.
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
