#pragma once

#include <optional>
#include <vector>

#include "runs/gaps.h"
#include "store/store.h"

// Each function may throw StoreError.
namespace tcid::history {

struct Placed {
  bool all = false;                    // Every file was placed again, since the release or the sources are others.
  std::vector<store::StreamRun> runs;  // Those of tracked branches that may have changed.
};

// Puts the store's new, altered and removed files in their runs, in one transaction. Empty if there was nothing to do.
std::optional<Placed> BringRunsUpToDate(store::Store& store, const store::RunsOrigin& origin, runs::Sources sources,
                                        const runs::UnreadFiles& unread, Time now);

// For a command: the same, and then the runs of every branch.
store::RunsByStream AllRunsOf(store::Store& store, const config::Config& config, Time now);

}  // namespace tcid::history
