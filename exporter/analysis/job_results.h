#pragma once

// Turns a model's job into its part of the run's results: adds what the files leave unsaid, and finds renamed tests.

#include <vector>

#include "analysis/streaks.h"
#include "results/run_results.h"

namespace tcid::analysis {

// `history` and `streaks` are as the run before left them.
void AddJobResults(const Observation& seen, const TestHistory& history, const std::vector<Streak>& streaks,
                   text::Texts& texts, RunResults& results);

}  // namespace tcid::analysis
