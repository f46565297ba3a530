#pragma once

// What the re-runs of a failed test say, beyond that a pass makes it a flake. docs/reruns.md has it for users.

#include <optional>

#include "analysis/causes.h"
#include "analysis/streaks.h"

namespace tcid::analysis {

// A test that fails in its suite and passes on a retry is flaky, until it does so in more runs in a row than chance
// explains. From then on it "passes alone", and counts as failed in all those runs.
//
// Returns the job with such tests as failures, or nothing if it has none. The history must not have its run yet.
std::optional<ModelResult> WithHiddenFailures(const ModelResult& job, TextId model, const TestHistory& history,
                                              const std::vector<Streak>& streaks);

// Sets `failed_reruns` and `passes_alone` of a streak that fails in this run. Its cause must be up to date.
void NoteReruns(const ModelRows& rows, CauseNamer& namer, Streak& streak);

}  // namespace tcid::analysis
