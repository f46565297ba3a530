#pragma once

// Groups a model's failing tests into breaks, by their cause and the run in which it began.

#include <vector>

#include "analysis/causes.h"
#include "analysis/findings.h"
#include "analysis/job_size.h"
#include "analysis/streaks.h"

namespace tcid::analysis {

// A break is followed until all of its tests have passed or are gone.
struct TrackedBreak : Break {
  BreakKey key;
  int regression_runs = 0;
  int usual_errors = 0;         // For unnamed errors, how many the job had before.
  bool deserves_alert = false;  // A test of it passed before, or now raises another type of exception.
  bool began_large = false;     // Several reliable tests failed at once, and it is not known yet whether that lasts.

  bool was_listed = false;
  bool has_ended = false;  // In this run. It is dropped in the next.

  // It is set for each run, and not stored.
  std::vector<const Streak*> streaks;  // Of `tests`, in each GPU mode.
};

// The number of different tests among `tests`, which may have one in several GPU modes.
int CountTests(std::vector<const Streak*> tests);

// Null if the key is that of no break.
const TrackedBreak* FindBreak(const std::vector<TrackedBreak>& breaks, const BreakKey& key);

// Brings `breaks`, which are sorted by key, up to date with streaks that UpdateStreaks has seen the run for. Returns
// the listed ones that this run ends.
std::vector<EndedBreak> UpdateBreaks(const Observation& seen, const ErrorJump& errors, const TestHistory& history,
                                     CauseNamer& namer, text::Texts& texts, std::vector<Streak>& streaks,
                                     std::vector<TrackedBreak>& breaks);

}  // namespace tcid::analysis
