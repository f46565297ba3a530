#pragma once

#include <vector>

#include "analysis/findings.h"
#include "analysis/job_size.h"
#include "analysis/streaks.h"

// Groups a model's failing tests into breaks, by the run in which they began to fail.
namespace tcid::analysis {

// A break that is being followed. It is followed until its tests pass, or it has been a regression for long enough.
struct TrackedBreak : Break {
  int run = 0;       // The number of its first bad run.
  int failures = 0;  // The longest streak among its tests.
  int regression_runs = 0;

  // Set while the stream's record waits to learn whether this break lasts. See regression.h.
  bool counts_as_first_failure = false;
  bool counts_as_second_failure = false;

  bool has_ended = false;  // In this run. It is dropped in the next.
};

// The tests of a break that fail in this run, in each GPU mode. Known issues are left out.
std::vector<const Streak*> FailingNow(const TrackedBreak& tracked, const std::vector<Streak>& streaks);

// The number of different tests among those for which `holds` is true. The list is sorted by test.
template <typename Predicate>
int CountTests(const std::vector<const Streak*>& tests, const Predicate& holds) {
  int count = 0;
  const TestKey* counted = nullptr;
  for (const Streak* test : tests) {
    if ((counted != nullptr && counted->IsSameInAnyMode(test->test)) || !holds(*test)) continue;
    counted = &test->test;
    ++count;
  }
  return count;
}

// Brings `breaks` up to date with streaks that UpdateStreaks has seen the run for. Oldest first.
void UpdateBreaks(const Observation& seen, const ErrorJump& errors, const config::Thresholds& thresholds,
                  text::Texts& texts, std::vector<Streak>& streaks, std::vector<TrackedBreak>& breaks);

}  // namespace tcid::analysis
