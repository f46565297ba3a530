#pragma once

#include <vector>

#include "runs/file_times.h"
#include "runs/planned_run.h"

namespace tcid::runs {

// Groups files that have no run folder, given in the order in which they were written.
// A file joins the present run, unless it repeats a part of that run or comes long after it.
std::vector<PlannedRun> GroupLooseFiles(std::vector<RunFile> files, const FileTimes& times);

}  // namespace tcid::runs
