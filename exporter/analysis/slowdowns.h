#pragma once

// Finds the tests and models that stay above their usual time. docs/findings.md has the rules for users.

#include <vector>

#include "analysis/rankings.h"
#include "analysis/test_history.h"
#include "analysis/usual_time.h"
#include "results/run.h"
#include "text/texts.h"

namespace tcid::analysis {

// Slow results in a row. The usual time stands still meanwhile.
struct SlowStreak {
  RunMark first;
  std::vector<Milliseconds> times;  // Empty if there is no streak.
  bool last_was_usual = false;
};

// A test's usual time is that of its last results in the history. Only one that is slow, or lately was, has its own.
struct SlowTest {
  TestKey test;
  UsualTime usual;
  SlowStreak streak;
  int runs_left =
      0;  // Until its slow results have left the history's last few, or it has been without a time for long.
};

struct ModelTimes {
  std::vector<SlowTest> tests;  // By test.
  UsualTime usual;              // This and the rest are about the whole model.
  SlowStreak streak;
  std::int64_t tests_run = 0;
  std::int64_t usual_failures = 0;  // Of the last job that took its usual time.
};

// These add a job to `times`, and to `slower` whatever is slow in it. The history must have the job's run.
void RecordTestTimes(const ModelResult& job, TextId model, const TestHistory& history, text::Texts& texts,
                     ModelTimes& times, std::vector<Slowdown>& slower);
// The job must be complete.
void RecordModelTime(const ModelResult& job, const RunMark& run, ModelTimes& times, std::vector<Slowdown>& slower);

}  // namespace tcid::analysis
