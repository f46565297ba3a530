#pragma once

#include <functional>
#include <optional>
#include <string>

#include "http/connection.h"
#include "http/message.h"
#include "http/refusal.h"
#include "http/request_head.h"

namespace tcid::http {

// One request on its way through RunExchange.
struct Exchange {
  Connection& connection;
  RequestHead head;
  std::string read_ahead;  // What followed the head in the same reads.

  // Asked before any of the body is read. It may set the user.
  std::function<std::optional<HttpError>(Request&)> check;
  // As in ServerOptions.
  std::function<bool(const std::string& path)> streams_body;
  // Called once, with the whole request or with the reason why there is none.
  std::function<Response(const tl::expected<Request, HttpError>&)> answer;
};

// Decodes a request and encodes its response with cpp-httplib. The library sees neither the socket nor the client's
// headers, so its weaknesses with slow clients, header floods, Range and compressed bodies are out of reach in any
// version. Thread-safe.
void RunExchange(const Exchange& exchange);

}  // namespace tcid::http
