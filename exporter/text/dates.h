#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "results/time.h"

namespace tcid::text {

// Midnight UTC of a date written year first: 2026-03-01, 2026_03_01, 2026.03.01, 2026/03/01 or 20260301.
std::optional<Time> ParseDate(std::string_view text);

struct FoundDate {
  Time midnight;
  std::string_view text;
};

// The first such date inside a name such as "nightly-2026-03-01.xml" or "TEST-a-20260301120000.xml".
std::optional<FoundDate> FindDate(std::string_view name);

// An ISO 8601 time, to the second. Empty without a zone, which could be any, and for placeholders such as 1970.
std::optional<Time> ParseZonedTime(std::string_view text);

// "30s", "1h30m", "1.5 h", "2 days". Only 0 may go without a unit.
std::optional<Duration> ParseDuration(std::string_view text);

std::string FormatDate(Time time);              // 2026-03-01
std::string FormatTime(Time time);              // 2026-03-01T02:17:00Z
std::string FormatDuration(Duration duration);  // The two largest units: "1d 6h", "45s".

}  // namespace tcid::text
