#pragma once

#include "runs/file_times.h"
#include "runs/planned_run.h"

namespace tcid::runs {

// Warns if a run folder has files that look like runs of their own: their paths differ only in numbers, they have the
// same tests, and they are over an hour apart.
void WarnIfFolderHoldsSeveralRuns(const FileTimes& times, PlannedRun& run);

}  // namespace tcid::runs
