#pragma once

#include <chrono>

namespace tcid {

using Duration = std::chrono::milliseconds;
using Time = std::chrono::sys_time<Duration>;  // UTC, at Prometheus's resolution.

inline constexpr Duration kDay = std::chrono::days(1);
// An earlier time comes from a clock that was never set, or from an archive that keeps no times.
inline constexpr Time kEarliestPossibleTime = std::chrono::sys_days(std::chrono::year(1990) / 1 / 1);

inline Time Now() { return std::chrono::floor<Duration>(std::chrono::system_clock::now()); }
inline Time Midnight(Time time) { return std::chrono::floor<std::chrono::days>(time); }
inline double UnixSeconds(Time time) { return std::chrono::duration<double>(time.time_since_epoch()).count(); }

}  // namespace tcid
