#include "sources/hub/client.h"

#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <random>
#include <utility>

#include "sources/hub/token.h"
#include "text/dates.h"
#include "text/encoding.h"

namespace tcid::sources::hub {
namespace {

using Steady = std::chrono::steady_clock;

constexpr int kMostRedirects = 10;
constexpr int kMostAttempts = 7;
constexpr int kMostRefusals = 3;  // A signed address may have expired, and the next attempt gets a new one.
constexpr Duration kFirstBackOff{100};

bool IsRedirect(int status) { return (status >= 301 && status <= 303) || status == 307 || status == 308; }

bool MayPass(const Result<Answer>& answer) {
  if (!answer) return answer.error().fault == Fault::kUnavailable;
  return answer->response.status == 408 || answer->response.status == 429 || answer->response.status >= 500;
}

// Whether the Hub refused this one file. If it refused the whole dataset or revision, the source is down.
bool RefusesOnlyThisPath(const Response& response) {
  const std::string_view code = response.headers.Get("x-error-code");
  return (response.status == 403 || response.status == 404 || response.status == 410 || response.status == 451) &&
         code != "RepoNotFound" && code != "RevisionNotFound" && code != "GatedRepo";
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

bool SleepUntil(Steady::time_point time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_until(lock, stop, time, [] { return false; });
  return !stop.stop_requested();
}

Client::Client(const config::Hub& settings)
    : origin_(OriginOf(settings.endpoint)), token_file_(settings.token_file), transport_(settings.timeout) {}

Result<Answer> Client::Get(const Url& url, BodySize size, const RetryDeadline& retry) {
  // Read each time, so that a token can be replaced while the exporter runs.
  const Result<std::string> token = ReadToken(token_file_);
  if (!token) return Fail(token.error());

  int refusals = 0;
  for (int attempt = 1;; ++attempt) {
    if (const Result<void> turn = AwaitRateLimit(retry); !turn) return Fail(turn.error());
    Result<Answer> answer = Follow(url, *token, size, retry);
    if (answer && answer->response.status == 200) return answer;

    const std::string problem = answer ? WithHost(answer->url, Explain(answer->response)) : answer.error().message;
    if (answer && RefusesOnlyThisPath(answer->response)) {
      if (++refusals == kMostRefusals) return Fail(Fault::kUnreadable, problem);
    } else if (!MayPass(answer)) {
      return Fail(Fault::kUnavailable, problem);
    }
    const Steady::time_point again = Steady::now() + BackOff(attempt);
    if (attempt == kMostAttempts || again > retry.until || !SleepUntil(again, retry.stop)) {
      return Fail(Fault::kUnavailable, problem);
    }
  }
}

Result<Answer> Client::Follow(Url url, const std::string& token, BodySize size, const RetryDeadline& retry) {
  for (int redirects = 0; redirects <= kMostRedirects; ++redirects) {
    Result<Response> response = transport_.Get(url, url.Origin() == origin_ ? token : "", size, retry.stop);
    if (!response) return Fail(response.error().fault, WithHost(url, response.error().message));
    NoteRateLimit(response->headers);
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
    if (until > retry.until || !SleepUntil(until, retry.stop)) {
      // A time of day rather than a countdown, so that the message stays the same from poll to poll.
      const Time end = Now() + std::chrono::ceil<Duration>(until - Steady::now());
      return Fail(Fault::kUnavailable, fmt::format("rate limited until {}; a token raises the limit",
                                                   text::FormatTime(std::chrono::ceil<std::chrono::seconds>(end))));
    }
  }
  return {};
}

void Client::NoteRateLimit(const Headers& headers) {
  const Steady::time_point until = Steady::now() + RequestedPause(headers, Now());
  Steady::time_point known = paused_until_.load();
  while (known < until && !paused_until_.compare_exchange_weak(known, until)) {
  }
}

// Names the host if it is not the Hub, because that is the one to let through a firewall.
std::string Client::WithHost(const Url& url, const std::string& message) const {
  return url.Origin() == origin_ ? message : fmt::format("{}: {}", text::Printable(url.Origin()), message);
}

}  // namespace tcid::sources::hub
