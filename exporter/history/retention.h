#pragma once

#include <chrono>
#include <cstdint>

#include "store/store.h"

namespace tcid::history {

// Tells from which day on runs are kept. What retention removes is gone for good, so it does not simply trust the
// clock: at first it takes the time to be at most a day after the store's last file arrived, plus the time since the
// start. Once the daemon has run for a day, it goes by the clock alone.
class RetentionClock {
 public:
  explicit RetentionClock(store::Store& store) : store_(store), last_version_at_start_(store.LastVersion()) {}

  // Call when files may have been backfilled. It reads the store.
  void Refresh() { last_arrival_ = store_.LatestArrival(last_version_at_start_); }

  // Time::min() if everything is kept.
  Time Cutoff(Duration retention, Time now) const;

 private:
  store::Store& store_;
  const std::int64_t last_version_at_start_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Time last_arrival_;
};

}  // namespace tcid::history
