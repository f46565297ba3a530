#pragma once

#include <optional>
#include <span>
#include <vector>

#include "results/time.h"

namespace tcid::history {

struct RunTimes {
  Time own;                    // The run's own time.
  std::optional<Time> stored;  // When it was published, if it has been.
  bool live = false;           // It arrived while its source was being served.
};

// When each run of a stream is published: strictly increasing, and not after `clock` unless that is wrong.
//
// A run is published when it is first served, so that stored and scraped samples agree. One that is never served as
// the newest is published at its own time, which puts an imported history where it belongs.
std::vector<Time> PublishTimes(std::span<const RunTimes> runs, Time clock);

}  // namespace tcid::history
