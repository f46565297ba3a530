#pragma once

#include "analysis/assess.h"
#include "analysis/rankings.h"
#include "config/config.h"

namespace tcid::analysis {

// Adds the run's times to the stream, whose history must already have the run, and ranks the tests.
Rankings Rank(const Run& run, StreamAnalysis& stream);

}  // namespace tcid::analysis
