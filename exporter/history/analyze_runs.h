#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "history/findings_cache.h"
#include "runs/run_plan.h"

namespace tcid::history {

// The key of each of a stream's runs.
std::vector<RunKey> KeysOf(const runs::StreamId& stream, std::span<const runs::PlannedRun> runs,
                           const config::Analysis& settings);

// Whether the state after a run is worth keeping: now and then for late drops, and at the end for the next one.
bool IsCheckpoint(std::size_t index, std::size_t runs);

// Sees to it that the cache has the findings of every run, going on from the last checkpoint that still holds.
// Returns early, with some left out, if a stop is requested.
void AnalyzeRuns(const runs::StreamId& stream, std::span<const runs::PlannedRun> runs, std::span<const RunKey> keys,
                 const config::Analysis& settings, store::Store& store, FindingsCache& cache,
                 const std::stop_token& stop);

}  // namespace tcid::history
