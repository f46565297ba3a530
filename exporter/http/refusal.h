#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace tcid::http {

// Why the server turned a client away.
enum class Refusal : std::uint8_t {
  kTimeout,
  kEvicted,
  kTls,
  kMalformed,
  kHeadTooLarge,
  kBodyTooLarge,
  kMethod,
  kEncoding,
  kUnauthorized,
  kBusy,
};

// A refusal that can be put to the client in HTTP.
struct HttpError {
  Refusal reason;
  int status;
  std::string message;
};

// Thread-safe.
class RefusalCounts {
 public:
  void Add(Refusal reason) { ++counts_.at(static_cast<std::size_t>(reason)); }

  std::map<std::string, std::uint64_t> ByName() const {
    std::map<std::string, std::uint64_t> counts;
    for (std::size_t i = 0; i < kNames.size(); ++i) counts.emplace(kNames.at(i), counts_.at(i));
    return counts;
  }

 private:
  static constexpr std::array<std::string_view, 10> kNames{
      "timeout",        "evicted", "tls",      "malformed",    "head_too_large",
      "body_too_large", "method",  "encoding", "unauthorized", "busy"};

  std::array<std::atomic<std::uint64_t>, kNames.size()> counts_{};
};

}  // namespace tcid::http
