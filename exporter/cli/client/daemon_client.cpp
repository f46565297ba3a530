#include "cli/client/daemon_client.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>
#include <thread>

#include "logging/log.h"
#include "sources/net/token.h"
#include "text/dates.h"
#include "text/encoding.h"
#include "text/percent.h"
#include "text/strings.h"

namespace tcid::cli {
namespace {

namespace net = sources::net;

constexpr std::size_t kLargestAnswer = 256 << 20;

bool IsWorthRetrying(const Result<net::Response>& outcome) {
  if (!outcome) return outcome.error().fault == Fault::kUnavailable;
  return net::IsTemporaryFailure(outcome->status);
}

// Doubles from a second. The random part keeps the shards of one run from coming back all at once.
Duration PauseBeforeRetry(int failures, const Result<net::Response>& outcome) {
  constexpr Duration kLongest = std::chrono::minutes(1);
  const Duration asked = outcome ? net::RetryAfter(outcome->headers, Now()) : Duration(0);
  const Duration least = std::max<Duration>(std::chrono::seconds(1 << std::min(failures, 6)), asked);
  return std::min(least, kLongest) + Duration(std::random_device()() % 500);
}

}  // namespace

DaemonClient::DaemonClient(net::Url url, std::string token, ClientOptions options)
    : url_(std::move(url)),
      token_(std::move(token)),
      options_(std::move(options)),
      transport_({options_.timeout, "--timeout"}, options_.tls) {}

Result<std::vector<std::shared_ptr<DaemonClient>>> DaemonClient::OpenEach(const ClientOptions& options) {
  std::vector<std::shared_ptr<DaemonClient>> clients;
  for (const std::string& url : options.urls) {
    std::optional<net::Url> parsed = net::Url::Parse(url);
    if (!parsed || url.find_first_of("?#") != std::string::npos) {
      return Fail(Fault::kMalformed, "--url must be the exporter's address, such as https://ci.example/tcid");
    }
    Result<std::string> token = net::ReadToken(options.token_file, "TCID_TOKEN");
    if (!token) return Fail(token.error());
    clients.emplace_back(new DaemonClient(std::move(*parsed), std::move(*token), options));
  }
  return clients;
}

Result<net::Response> DaemonClient::Post(const std::string& route, const Query& query,
                                         const std::filesystem::path& body) {
  return Send(route, query, {.url = url_, .token = token_, .body = body, .answer = {.most = kLargestAnswer}});
}

Result<net::Response> DaemonClient::PostJson(const std::string& route, const Query& query, std::string json) {
  return Send(route, query,
              {.url = url_, .token = token_, .json = std::move(json), .answer = {.most = kLargestAnswer}});
}

Result<net::Response> DaemonClient::Get(const std::string& route, const Query& query) {
  return Send(route, query, {.url = url_, .answer = {.most = kLargestAnswer}});
}

Result<net::Response> DaemonClient::Ask(const std::string& route, std::string json) {
  return Send(route, {}, {.url = url_, .json = std::move(json), .answer = {.most = kLargestAnswer}});
}

Result<net::Response> DaemonClient::Send(const std::string& route, const Query& query, net::Request request) {
  const std::string address = std::string(text::WithoutTrailingSlashes(url_.Whole())) + route;
  const std::optional<net::Url> target = net::Url::Parse(text::WithQuery(address, query));
  if (!target) return Fail(Fault::kMalformed, "the parameters make no valid address");
  request.url = *target;
  for (int failures = 0;; ++failures) {
    Result<net::Response> outcome = transport_.Send(request, {});
    if (!IsWorthRetrying(outcome)) return outcome;
    const std::string cause = outcome ? DescribeRefusal(*outcome) : outcome.error().message;
    if (failures >= options_.retries) return Fail(Fault::kUnavailable, cause);
    const Duration pause = PauseBeforeRetry(failures, outcome);
    logging::Warn("{}: {}; trying again in {}", url(), cause, text::FormatDuration(pause));
    std::this_thread::sleep_for(pause);
  }
}

std::string DescribeRefusal(const net::Response& response) {
  if (response.status / 100 == 3) {
    return fmt::format("HTTP {}: a redirect, which is not followed; give the address that it leads to",
                       response.status);
  }
  // Routes give their cause as JSON, and the server's own limits as a line of text.
  const nlohmann::json json = nlohmann::json::parse(response.body, nullptr, /*allow_exceptions=*/false);
  std::string cause = response.headers.Get("content-type").starts_with("text/plain") ? response.body : "";
  if (json.contains("error") && json["error"].is_string()) cause = json["error"].get<std::string>();
  cause = text::Abridge(text::Printable(text::Trim(cause)), 1000);
  return fmt::format("HTTP {}{}{}", response.status, cause.empty() ? "" : ": ", cause);
}

}  // namespace tcid::cli
