#pragma once

#include <vector>

#include "analysis/findings.h"
#include "analysis/job_size.h"
#include "analysis/test_history.h"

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
std::vector<const TestHistory*> FailingNow(const TrackedBreak& tracked, const TestsHistory& history);

// The number of different tests among those for which `holds` is true. The list is sorted by test.
template <typename Predicate>
int CountTests(const std::vector<const TestHistory*>& tests, const Predicate& holds) {
  int count = 0;
  const std::string* counted = nullptr;
  for (const TestHistory* test : tests) {
    if ((counted != nullptr && *counted == test->test) || !holds(*test)) continue;
    counted = &test->test;
    ++count;
  }
  return count;
}

// Brings `breaks` up to date with histories to which RecordTests has added the run. Oldest first.
void UpdateBreaks(const Observation& seen, const ErrorJump& errors, const config::Thresholds& thresholds,
                  TestsHistory& history, std::vector<TrackedBreak>& breaks);

}  // namespace tcid::analysis
