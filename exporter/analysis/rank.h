#pragma once

#include "analysis/assess.h"
#include "analysis/rankings.h"

namespace tcid::analysis {

// For both, the stream's history must already have the run. The second adds its times to the stream.
void RankFlakyTests(StreamAnalysis& stream, Rankings& rankings);
void RankSlowdowns(const Run& run, StreamAnalysis& stream, Rankings& rankings);

}  // namespace tcid::analysis
