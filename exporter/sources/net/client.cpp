#include "sources/net/client.h"

#include <fmt/core.h>

#include <random>
#include <utility>

#include "process/sleep.h"
#include "sources/net/token.h"
#include "text/dates.h"
#include "text/encoding.h"

namespace tcid::sources::net {
namespace {

using Steady = std::chrono::steady_clock;

constexpr int kMostRedirects = 10;
constexpr int kMostAttempts = 7;
constexpr int kMostRefusals = 3;  // A signed address may have expired, and the next attempt gets a new one.
constexpr Duration kFirstBackOff{100};

bool IsRedirect(int status) { return (status >= 301 && status <= 303) || status == 307 || status == 308; }

Refusal RefusalFor(const Error& error) {
  return error.fault == Fault::kUnavailable ? Refusal::kTemporary : Refusal::kOfEverything;
}

// Doubles with each attempt. The random part keeps replicas from coming back in step.
Duration BackOff(int attempt) {
  const Duration base = kFirstBackOff * (1 << (attempt - 1));
  std::random_device random;
  return base + Duration(std::uniform_int_distribution<Duration::rep>(0, base.count() / 4)(random));
}

std::string OriginOf(const std::string& endpoint) {
  const std::optional<Url> url = Url::Parse(endpoint);
  return url ? url->Origin() : "";
}

}  // namespace

Result<std::optional<Url>> Answer::NextPageUrl() const {
  const std::optional<std::string> link = NextPage(response.headers);
  if (!link) return std::nullopt;
  std::optional<Url> next = url.Resolve(*link);
  if (!next) return Fail(Fault::kMalformed, "the listing's next page is at no http or https address");
  return next;
}

Refusal UsualRefusal(int status) {
  if (IsTemporaryFailure(status)) return Refusal::kTemporary;
  return status == 403 || status == 404 || status == 410 || status == 451 ? Refusal::kOfThisAddress
                                                                          : Refusal::kOfEverything;
}

Client::Client(Access access, Service& service)
    : access_(std::move(access)), origin_(OriginOf(access_.endpoint)), service_(service), transport_(access_.timeout) {}

Result<Answer> Client::Get(const Url& url, BodySize size, const RetryDeadline& retry,
                           const std::vector<std::string>& headers) {
  // Read each time, so that a token can be replaced while the exporter runs.
  const Result<std::string> token = ReadToken(access_.token_file, access_.token_variable);
  if (!token) return Fail(token.error());

  int refusals = 0;
  for (int attempt = 1;; ++attempt) {
    if (const Result<void> turn = AwaitRateLimit(retry); !turn) return Fail(turn.error());
    Result<Answer> answer = Follow({.url = url, .token = *token, .headers = headers, .answer = size}, retry);
    const int status = answer ? answer->response.status : 0;
    if (status == 200 || (status == 304 && !headers.empty())) return answer;

    const std::string problem =
        answer ? WithHost(answer->url, fmt::format("HTTP {} ({})", status, service_.Explain(answer->response)))
               : answer.error().message;
    const Refusal refusal = answer ? service_.Classify(answer->response) : RefusalFor(answer.error());
    if (refusal == Refusal::kOfEverything) return Fail(Fault::kUnavailable, problem);
    if (refusal == Refusal::kGone) return Fail(Fault::kMissing, problem);
    if (refusal == Refusal::kOfThisAddress && ++refusals == kMostRefusals) return Fail(Fault::kUnreadable, problem);
    const Steady::time_point again = Steady::now() + BackOff(attempt);
    if (attempt == kMostAttempts || again > retry.until || !process::SleepUntil(again, retry.stop)) {
      return Fail(Fault::kUnavailable, problem);
    }
  }
}

Result<Answer> Client::Follow(const Request& request, const RetryDeadline& retry) {
  Url url = request.url;
  for (int redirects = 0; redirects <= kMostRedirects; ++redirects) {
    Request hop = url.Origin() == origin_ ? request : Request{.url = url, .answer = request.answer};
    hop.url = url;
    Result<Response> response = transport_.Send(hop, retry.stop);
    if (!response) return Fail(response.error().fault, WithHost(url, response.error().message));
    response->is_from_endpoint = url.Origin() == origin_;
    NoteRateLimit(*response);
    if (!IsRedirect(response->status)) return Answer{std::move(url), std::move(*response)};

    std::optional<Url> next = url.Resolve(std::string(response->headers.Get("location")));
    if (!next) return Fail(Fault::kMalformed, WithHost(url, "a redirect leads to no http or https address"));
    url = std::move(*next);
  }
  return Fail(Fault::kMalformed, fmt::format("more than {} redirects", kMostRedirects));
}

Result<void> Client::AwaitRateLimit(const RetryDeadline& retry) const {
  // Another thread may extend the pause meanwhile.
  for (auto until = paused_until_.load(); until > Steady::now(); until = paused_until_.load()) {
    if (until > retry.until || !process::SleepUntil(until, retry.stop)) {
      // A time of day rather than a countdown, so that the message stays the same from poll to poll.
      const Time end = Now() + std::chrono::ceil<Duration>(until - Steady::now());
      return Fail(Fault::kUnavailable, fmt::format("rate limited until {}; a token raises the limit",
                                                   text::FormatTime(std::chrono::ceil<std::chrono::seconds>(end))));
    }
  }
  return {};
}

void Client::NoteRateLimit(const Response& response) {
  const Steady::time_point until = Steady::now() + service_.RequestedPause(response, Now());
  Steady::time_point known = paused_until_.load();
  while (known < until && !paused_until_.compare_exchange_weak(known, until)) {
  }
}

// Names the host if it is not the endpoint, because that is the one to let through a firewall.
std::string Client::WithHost(const Url& url, const std::string& message) const {
  return url.Origin() == origin_ ? message : fmt::format("{}: {}", text::Printable(url.Origin()), message);
}

}  // namespace tcid::sources::net
