#pragma once

#include "results/run.h"
#include "runs/merge/junit_names.h"
#include "runs/ordering.h"
#include "runs/run_files.h"
#include "store/store.h"

// Each function may throw StoreError.
namespace tcid::runs {

// The files of a run that has some.
RunFiles LoadFiles(const StreamId& stream, const RunRow& run, Sources sources, store::Store& store);

// Loads what the files say, and merges it. The id and the time are left to the caller.
// A caller that loads many runs keeps one `names` for all of them.
Run MergeFiles(const StreamId& stream, const RunFiles& files, const config::Analysis& settings, store::Store& store,
               JunitNames& names);

// Both of the above.
Run LoadRun(const StreamId& stream, const OrderedRun& run, const config::Config& config, store::Store& store,
            JunitNames& names);

}  // namespace tcid::runs
