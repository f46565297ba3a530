#pragma once

#include <span>
#include <vector>

#include "history/findings_cache.h"
#include "runs/planned_run.h"

// The keys under which findings are cached. Each run's key covers the key before it, back to that of the settings.
namespace tcid::history {

// Also covers the code that works findings out.
RunKey KeyOfSettings(const StreamId& stream, const config::Analysis& settings);

// Takes the place of the settings' key once retention has removed runs. The runs that stay keep their keys.
RunKey KeyAfter(const store::RetentionCut& cut, RunKey settings);

std::vector<RunKey> KeysOf(std::span<const runs::PlannedRun> runs, RunKey previous);

// Runs that were stored under an equal origin need not be worked out again.
store::RunsOrigin OriginOf(const config::Config& config);

}  // namespace tcid::history
