#pragma once

#include <vector>

#include "runs/ordering.h"

namespace tcid::runs {

// Builds that are numbered alike are ordered by number, whatever their times say. This gives each build whose time
// contradicts its number another time. `runs` must be in the order of time, and has to be sorted again afterwards.
void FitTimesToNumbers(std::vector<OrderedRun>& runs);

}  // namespace tcid::runs
