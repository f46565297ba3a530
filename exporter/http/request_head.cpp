#include "http/request_head.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "text/strings.h"

namespace tcid::http {
namespace {

// Below cpp-httplib's own limit, which counts the whole line.
constexpr std::size_t kMaxTargetBytes = 8000;

// By name in lower case. The values of a repeated field are joined with commas.
using HeadFields = std::map<std::string, std::string>;

tl::unexpected<HttpError> Refuse(Refusal reason, int status, std::string message) {
  return tl::unexpected(HttpError{reason, status, std::move(message)});
}

tl::unexpected<HttpError> MalformedHead(std::string message) {
  return Refuse(Refusal::kMalformed, 400, std::move(message));
}

bool IsControlByte(unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7F; }

// The target as a path and a query. A client that takes the server for a proxy sends a whole URL.
std::string OriginForm(std::string_view target) {
  if (text::ConsumePrefix(target, "http://") || text::ConsumePrefix(target, "https://")) {
    target = text::Contains(target, "/") ? target.substr(target.find('/')) : "/";
  }
  // A value may hold "?" and "=", as a link does. cpp-httplib 0.11 refuses the one, and cuts the value at the other.
  std::string origin(target.substr(0, std::min(target.find('?'), target.size() - 1) + 1));
  bool in_value = false;
  for (const char c : target.substr(origin.size())) {
    origin += c == '?' ? "%3F" : (c == '=' && in_value ? "%3D" : std::string(1, c));
    in_value = c != '&' && (in_value || c == '=');
  }
  return origin;
}

bool AllowsGzip(std::string_view accept_encoding) {
  bool by_wildcard = false;
  const std::string offers = text::Lowercase(accept_encoding);
  for (const std::string_view offer : text::Split(offers, ',')) {
    const std::string_view coding = text::Trim(text::Before(offer, ";"));
    const std::size_t weight = offer.find("q=");
    const bool allowed = weight == std::string_view::npos ||
                         text::ParseNumber<double>(text::Trim(offer.substr(weight + 2))).value_or(0) > 0;
    if (coding == "gzip" || coding == "x-gzip") return allowed;
    if (coding == "*") by_wildcard = allowed;
  }
  return by_wildcard;
}

tl::expected<RequestHead, HttpError> WithBodyFraming(RequestHead head, HeadFields& fields) {
  const std::string encoding = text::Lowercase(fields["content-encoding"]);
  if (!encoding.empty() && encoding != "snappy" && encoding != "identity") {
    return Refuse(Refusal::kEncoding, 415, "the only Content-Encoding accepted is snappy");
  }
  if (text::Lowercase(fields["content-type"]).starts_with("multipart/")) {
    return Refuse(Refusal::kEncoding, 415,
                  "multipart bodies are not accepted; send the file itself, as curl --data-binary does");
  }
  head.expects_continue = text::Lowercase(fields["expect"]) == "100-continue";

  if (fields.contains("transfer-encoding")) {
    if (fields.contains("content-length")) return MalformedHead("both Content-Length and Transfer-Encoding are given");
    head.chunked = text::Lowercase(fields["transfer-encoding"]) == "chunked";
    if (!head.chunked) return Refuse(Refusal::kEncoding, 415, "the only Transfer-Encoding accepted is chunked");
  } else if (fields.contains("content-length")) {
    const auto length = text::ParseNumber<std::uint64_t>(fields["content-length"]);
    if (!length) return MalformedHead("Content-Length is not one whole number");
    head.content_length = *length;
  }
  return head;
}

}  // namespace

std::optional<std::size_t> HeadLength(std::string_view bytes) {
  for (std::size_t at = bytes.find('\n'); at != std::string_view::npos; at = bytes.find('\n', at + 1)) {
    for (const std::string_view blank_line : {"\n\r\n", "\n\n"}) {
      if (bytes.substr(at).starts_with(blank_line)) return at + blank_line.size();
    }
  }
  return std::nullopt;
}

tl::expected<RequestHead, HttpError> ParseRequestHead(std::string_view head) {
  std::vector<std::string_view> lines;
  for (std::string_view line : text::Split(head, '\n')) {
    text::ConsumeSuffix(line, "\r");
    if (std::ranges::any_of(line, IsControlByte)) return MalformedHead("the request holds a control character");
    if (!line.empty()) lines.push_back(line);
  }

  const std::vector<std::string_view> words = text::Split(lines.empty() ? "" : lines.front(), ' ');
  if (words.size() != 3 || text::Contains(words[1], "\t") || (words[2] != "HTTP/1.1" && words[2] != "HTTP/1.0")) {
    return MalformedHead("expected a request line such as GET /metrics HTTP/1.1");
  }
  RequestHead parsed{.method = std::string(words[0]), .target = OriginForm(words[1])};
  if (parsed.method != "GET" && parsed.method != "HEAD" && parsed.method != "POST" && parsed.method != "DELETE") {
    return Refuse(Refusal::kMethod, 405, "only GET, HEAD, POST and DELETE are served");
  }
  if (!parsed.target.starts_with('/')) return MalformedHead("the path must start with a slash");
  if (parsed.target.size() > kMaxTargetBytes) {
    return Refuse(Refusal::kHeadTooLarge, 414, fmt::format("the URL is longer than {} bytes", kMaxTargetBytes));
  }

  HeadFields fields;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const std::string_view name = text::Before(lines[i], ":");
    if (name.empty() || name == lines[i] || name.find_first_of(" \t") != std::string_view::npos) {
      return MalformedHead("expected headers of the form Name: value");
    }
    const auto [field, is_new] = fields.try_emplace(text::Lowercase(name));
    field->second.append(is_new ? "" : ",").append(text::Trim(lines[i].substr(name.size() + 1)));
  }
  parsed.authorization = fields["authorization"];
  parsed.sender = {fields["sec-fetch-site"], fields["origin"], fields["host"]};
  parsed.accepts_gzip = AllowsGzip(fields["accept-encoding"]);
  if (parsed.method != "POST") return parsed;
  return WithBodyFraming(std::move(parsed), fields);
}

std::string FormatRequestHead(const RequestHead& head) {
  std::string wire = fmt::format("{} {} HTTP/1.1\r\n", head.method == "DELETE" ? "GET" : head.method, head.target);
  if (head.method == "POST") {
    wire +=
        head.chunked ? "Transfer-Encoding: chunked\r\n" : fmt::format("Content-Length: {}\r\n", head.content_length);
  }
  return wire + "\r\n";
}

}  // namespace tcid::http
