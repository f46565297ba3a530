#pragma once

#include "results/run.h"
#include "runs/planned_run.h"
#include "store/store.h"

namespace tcid::runs {

// Loads the facts of a run's files, and merges them. May throw StoreError.
Run LoadRun(const StreamId& stream, const PlannedRun& planned, const config::Analysis& settings, store::Store& store);

}  // namespace tcid::runs
