#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tl/expected.hpp>

#include "http/message.h"
#include "http/refusal.h"

namespace tcid::http {

// All that the server uses of a request's first line and headers. The rest, such as Range, is dropped here.
struct RequestHead {
  std::string method = "GET";  // GET, HEAD, POST or DELETE.
  std::string target = "/";    // Starts with a slash. Still percent-encoded.
  std::string authorization;
  Sender sender;
  bool accepts_gzip = false;
  bool expects_continue = false;
  bool chunked = false;
  std::uint64_t content_length = 0;
};

// The length of the head at the start of `bytes`, with its blank line. Empty if that line has not come yet.
std::optional<std::size_t> HeadLength(std::string_view bytes);

tl::expected<RequestHead, HttpError> ParseRequestHead(std::string_view head);

// The head on the wire again, in one plain form. It has no Expect, which the server answers itself.
// DELETE becomes GET, since neither has a body here.
std::string FormatRequestHead(const RequestHead& head);

}  // namespace tcid::http
