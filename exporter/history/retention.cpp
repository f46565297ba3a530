#include "history/retention.h"

#include <algorithm>

namespace tcid::history {

Time RetentionClock::Cutoff(Duration retention, Time now) const {
  if (retention == Duration(0)) return Time::min();
  const auto uptime = std::chrono::floor<Duration>(std::chrono::steady_clock::now() - start_);
  return Midnight((uptime >= kDay ? now : std::min(now, last_arrival_ + kDay + uptime)) - retention);
}

}  // namespace tcid::history
