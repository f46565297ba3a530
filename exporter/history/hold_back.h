#pragma once

#include <optional>

#include "history/timeline.h"

namespace tcid::history {

// A run's files arrive over hours. Returns what the newest run still lacks that the last one had, and until when it is
// worth waiting for; or nothing if the run looks finished.
std::optional<HeldRun> WhatIsLacking(const runs::PlannedRun& newest, const analysis::RunSummary& newest_findings,
                                     const runs::PlannedRun& last, const analysis::RunSummary& last_findings);

}  // namespace tcid::history
