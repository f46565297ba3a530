#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "store/store.h"

namespace tcid::history {

// Tells from which day on runs are kept. What retention removes is gone for good, so it does not simply trust the
// clock: at first it takes the time to be at most a day after the store's last file arrived, plus the time since the
// start. Once the daemon has run for a day, it goes by the clock alone.
class RetentionClock {
 public:
  explicit RetentionClock(store::Store& store) : store_(store), last_version_at_start_(store.LastVersion()) {}

  // Call when files may have been backfilled.
  void NoteNewFiles() { has_new_files_ = true; }

  // Time::min() if everything is kept. It may read the store.
  Time Cutoff(Duration retention, Time now);

 private:
  store::Store& store_;
  const std::int64_t last_version_at_start_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::optional<Time> last_arrival_;
  bool has_new_files_ = false;
};

}  // namespace tcid::history
