#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <tl/expected.hpp>
#include <utility>

namespace tcid {

// Why something could not be done. The store keeps these numbers: only append.
enum class Fault : std::uint8_t {
  kUnreadable,
  kTruncated,
  kMalformed,
  kOverLimit,
  kForeign,            // A sound file that holds something other than test results.
  kUnavailable,        // Not the file's fault: its source or the store cannot be reached at present.
  kUnsupported,        // Test results in a well-known format for which there is no parser.
  kNeedsJunit,         // Likewise, but the test runner often writes JUnit beside it, and then nothing is missing.
  kMissing,            // Results that a source knows of and does not have, such as an artifact that has expired.
  kNeedsFailingJunit,  // As kNeedsJunit, but it has failures, so the JUnit beside it must have some too.
};

// The faults for which a file is rejected.
inline constexpr std::array kRejections{Fault::kUnreadable, Fault::kTruncated, Fault::kMalformed, Fault::kOverLimit};

// Whether a file with this fault is passed over, and not rejected.
inline bool IsIgnored(Fault fault) {
  return fault == Fault::kForeign || fault == Fault::kUnsupported || fault == Fault::kNeedsJunit ||
         fault == Fault::kNeedsFailingJunit || fault == Fault::kMissing;
}

inline std::string_view Name(Fault fault) {
  constexpr std::array kNames{"unreadable",  "truncated",   "malformed",   "over_limit", "foreign",
                              "unavailable", "unsupported", "needs_junit", "missing",    "needs_junit"};
  return kNames.at(static_cast<std::size_t>(fault));
}

struct Error {
  Fault fault = Fault::kMalformed;
  std::string message;  // For a person: the cause and, where there is one, the way out.

  bool operator==(const Error&) const = default;
};

template <typename T>
using Result = tl::expected<T, Error>;

inline tl::unexpected<Error> Fail(Error error) { return tl::unexpected(std::move(error)); }
inline tl::unexpected<Error> Fail(Fault fault, std::string message) { return Fail(Error{fault, std::move(message)}); }

}  // namespace tcid
