#pragma once

#include <vector>

#include "runs/file_times.h"
#include "runs/planned_run.h"

namespace tcid::runs {

// Decides which files are one run. The runs are in no particular order, and have neither an id nor a time yet.
std::vector<PlannedRun> GroupIntoRuns(std::vector<RunFile> files, const FileTimes& times);

}  // namespace tcid::runs
