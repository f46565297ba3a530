#pragma once

#include "runs/ordering.h"

namespace tcid::runs {

// In the Hub's layouts a day has one run, but branch runs and other GPUs land in the same dataset. This passes those
// over. The runs must be in order. docs/transformers.md has the rules for users.
void KeepDailyRuns(Sources sources, RunOrder& order);

}  // namespace tcid::runs
