#pragma once

#include "results/run_row.h"
#include "runs/run_files.h"
#include "runs/run_time.h"

namespace tcid::runs {

// The run's gaps must have been noted. `now` only serves to tell which times lie in the future.
RunOutline OutlineOf(const RunFiles& run, Time now, const IsInAnotherRun& is_in_another_run);

}  // namespace tcid::runs
