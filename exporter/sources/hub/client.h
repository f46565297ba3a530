#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>

#include "config/config.h"
#include "results/result.h"
#include "sources/hub/response.h"
#include "sources/hub/transport.h"
#include "sources/hub/url.h"

namespace tcid::sources::hub {

// How long one call on the source, however many requests it makes, goes on trying again.
struct RetryDeadline {
  std::stop_token stop;
  std::chrono::steady_clock::time_point until = std::chrono::steady_clock::now() + std::chrono::minutes(2);
};

// Returns false if a stop ended the sleep.
bool SleepUntil(std::chrono::steady_clock::time_point time, const std::stop_token& stop);

struct Answer {
  Url url;  // After redirects.
  Response response;
};

// GET as the Hub wants it: follows redirects, shows the token to the endpoint alone, backs off after a temporary fault
// and keeps to rate limits from one call to the next. Thread-safe.
class Client {
 public:
  explicit Client(const config::Hub& settings);

  // An answer with status 200. Fault::kUnreadable if this one address is refused for good, otherwise
  // Fault::kUnavailable. Messages hold no secret.
  Result<Answer> Get(const Url& url, BodySize size, const RetryDeadline& retry);

 private:
  Result<Answer> Follow(Url url, const std::string& token, BodySize size, const RetryDeadline& retry);
  Result<void> AwaitRateLimit(const RetryDeadline& retry) const;
  void NoteRateLimit(const Headers& headers);
  std::string WithHost(const Url& url, const std::string& message) const;

  std::string origin_;
  std::filesystem::path token_file_;
  Transport transport_;
  std::atomic<std::chrono::steady_clock::time_point> paused_until_{};
};

}  // namespace tcid::sources::hub
