#pragma once

#include <span>
#include <vector>

#include "history/timeline.h"
#include "results/run_row.h"

// A run's files can take hours to arrive. This tells when a run is finished. docs/sources.md has the rules for users.
namespace tcid::history {

struct RecentRun {
  const RunOutline* outline = nullptr;
  const config::Source* source = nullptr;
  PastRun entry;
  bool was_served = false;
};

// Those of a stream's newest runs that are still arriving. Both lists are oldest first.
std::vector<ArrivingRun> StillArriving(std::span<const RecentRun> runs, Time now);

// The same for a reader of a daemon's store. It goes by what the daemon has published, and by `now` only for runs that
// the daemon has not decided on.
std::vector<ArrivingRun> NotPublishedYet(std::span<const RecentRun> runs, Time now);

}  // namespace tcid::history
