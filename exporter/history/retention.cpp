#include "history/retention.h"

#include <algorithm>

namespace tcid::history {

Time RetentionClock::Cutoff(Duration retention, Time now) {
  if (retention == Duration(0)) return Time::min();
  const auto uptime = std::chrono::floor<Duration>(std::chrono::steady_clock::now() - start_);
  if (uptime >= kDay) return Midnight(now - retention);
  // The last arrival only grows, so there is no need to look again while it is late enough.
  if (!last_arrival_ || (has_new_files_ && *last_arrival_ + kDay + uptime < now)) {
    last_arrival_ = store_.LatestArrival(last_version_at_start_);
  }
  has_new_files_ = false;
  return Midnight(std::min(now, *last_arrival_ + kDay + uptime) - retention);
}

}  // namespace tcid::history
