#pragma once

#include <vector>

#include "runs/run_plan.h"

namespace tcid::runs {

// In the Hub's layouts a day has one run, but branch runs and other GPUs land in the same dataset.
// Moves those from `runs`, which are in order, to `passed_over`.
void KeepDailyRuns(std::vector<PlannedRun>& runs, std::vector<PassedOver>& passed_over);

}  // namespace tcid::runs
