#pragma once

#include <optional>
#include <span>
#include <vector>

#include "results/time.h"

namespace tcid::history {

struct RunTimes {
  Time own;                    // The run's own time.
  std::optional<Time> stored;  // When it took effect, if it has.
  bool live = false;           // It arrived while its source was being served.
};

// When each run of a stream takes effect: strictly increasing, and never after `now`.
//
// A run takes effect when it is first served, so that stored and scraped samples agree. One that is never served as
// the newest takes effect at its own time, which puts an imported history where it belongs.
std::vector<Time> PublishTimes(std::span<const RunTimes> runs, Time now);

}  // namespace tcid::history
