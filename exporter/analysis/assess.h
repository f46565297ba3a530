#pragma once

#include "analysis/findings.h"
#include "analysis/state.h"
#include "config/config.h"

namespace tcid::analysis {

// The findings of `run`, which is then added to `state`. Passing a stream's runs through this, oldest first, from an
// empty AnalysisState, gives its whole history: nothing else has any influence, not even the clock.
Findings Assess(const Run& run, const config::Analysis& settings, AnalysisState& state);

}  // namespace tcid::analysis
