#pragma once

// Follows each test's failures in a row.

#include <bitset>
#include <vector>

#include "analysis/findings.h"
#include "analysis/test_history.h"
#include "results/run.h"
#include "results/streak_row.h"
#include "text/texts.h"

namespace tcid::analysis {

// Tells a break from the others of its model.
struct BreakKey {
  Time first_bad;
  int run = 0;  // The number of the run that began it. 0 for the failures of a test that has never passed.
  Signature cause = 0;

  bool IsOfBreak() const { return run > 0; }
  auto operator<=>(const BreakKey&) const = default;
};

// The part of a streak that has one cause.
struct CauseStreak {
  BreakKey key;
  TextId message{};  // Of its last failure.
  int failures = 0;
  bool known_issue = false;  // As of its test's last failure.
};

// A streak that is open. It ends with a pass, or when its last failure has left the history.
struct Streak : StreakRow {
  // The last is the present one. It may hide the earlier ones, so they stay until the test passes.
  std::vector<CauseStreak> causes;
  std::bitset<16> had_other_cause;    // For each of its last failures, newest first: it had a cause that was new.
  bool passed_in_other_mode = false;  // In a run of this streak.
  int failed_reruns = 0;              // If they have confirmed it, the most of any run. See reruns.h.
  bool passes_alone = false;
  // As of its last failure.
  bool known_issue = false;  // With the cause that it had.
  bool is_flaky = false;     // With that cause.
  Cause cause = Cause::kOther;
  std::string file;

  // These are set for each run, and not stored.
  const TestRow* row = nullptr;
  const TestResult* failure = nullptr;  // Null unless it fails in this run.

  // Every failure counts for the first cause, so a message that changes all the time hides no break.
  int FailuresWith(const CauseStreak& one) const {
    return &one == causes.data() ? StreakOf(row->outcomes) : one.failures;
  }
};

// One run's view of one model.
struct Observation {
  const ModelResult& job;
  TextId model{};
  TextId model_before{};  // The same, unless this run renames the model.
  int run = 0;            // Its number in the stream.
  SharedMark mark;
  TestIdForm ids = TestIdForm::kWhole;
  bool complete = false;
  bool known_issue = false;   // One covers the whole model.
  bool run_has_gaps = false;  // So a test that is not listed may be in a part that is missing.
  int skip_jump_runs = 0;
  bool has_error_jump = false;
  bool is_retried_mass_failure = false;
};

// Brings `streaks`, which are sorted by test, up to date with a history that has the run. Returns the tests that are no
// longer failing in any mode.
std::vector<NoLongerFailing> UpdateStreaks(const Observation& seen, const TestHistory& history, text::Texts& texts,
                                           std::vector<Streak>& streaks, RowChanges& changes);

}  // namespace tcid::analysis
