#pragma once

#include <vector>

#include "runs/run_time.h"

namespace tcid::runs {

// Oldest first. Builds that are numbered alike are ordered by number, and everything else by time. A build whose time
// contradicts its number gets another, so the times in the result never decrease.
std::vector<PlannedRun> InOrder(std::vector<TimedRun> runs);

}  // namespace tcid::runs
