#include "analysis/regression.h"

#include "analysis/outcomes.h"
#include "analysis/test_id.h"

namespace tcid::analysis {
namespace {

// Tests of one break can be a run apart: some fail for a machine's cause, or a job was cut short.
constexpr int kRunsThatBeginTogether = 2;

// Each test counts once, whatever its GPU modes.
template <typename Predicate>
int CountTests(const std::vector<TestHistory>& tests, const Predicate& holds) {
  int count = 0;
  const std::string* counted = nullptr;
  for (const TestHistory& test : tests) {
    if ((counted != nullptr && *counted == test.test) || !holds(test)) continue;
    counted = &test.test;
    ++count;
  }
  return count;
}

bool FailsNow(const TestHistory& test) { return test.outcomes.ends_with(kFail) || test.outcomes.ends_with(kMassFail); }

// Today's failure is the first of its streak that no mass failure accounts for.
bool IsFresh(const TestHistory& test) {
  return test.may_regress && test.outcomes.ends_with(kFail) && StreakOf(test.outcomes).own_runs == 1;
}

// Each GPU mode's job has a machine of its own, so a failure in both is as telling as one in two runs.
// They do share the network.
int TimesSeen(const std::vector<TestHistory>& tests, const TestHistory& test, Cause cause) {
  int times = 0;
  ForEachSameTest(tests, test.test, TestIdForm::kWhole, [&](const TestHistory& in_mode) {
    if (&in_mode == &test || cause != Cause::kNetwork) times += StreakOf(in_mode.outcomes).own_runs;
  });
  return times;
}

bool IsSuspect(const std::vector<TestHistory>& tests, const TestHistory& test, Cause cause,
               const config::Thresholds& thresholds) {
  if (!test.may_regress || test.known_issue) return false;
  if (IsMachineCause(cause) && TimesSeen(tests, test, cause) < thresholds.machine_cause_runs) return false;
  return StreakOf(test.outcomes).own_runs > thresholds.intermittent_episode_runs ||
         !IsKnownFlaky(tests, test, thresholds);
}

void OpenIfDue(const std::vector<FailingTest>& failing, const config::Thresholds& thresholds,
               std::vector<TestHistory>& tests) {
  for (const FailingTest& failure : failing) {
    ForEachSameTest(tests, failure.test, TestIdForm::kWhole, [&](TestHistory& test) {
      if (test.mode != failure.mode || test.suspect_runs > 0) return;
      if (IsSuspect(tests, test, failure.cause, thresholds)) test.suspect_runs = 1;
    });
  }
  const auto has_just_begun = [](const TestHistory& test) {
    return FailsNow(test) && test.suspect_runs >= 1 && test.suspect_runs <= kRunsThatBeginTogether;
  };
  if (CountTests(tests, has_just_begun) < thresholds.regression_tests) return;
  for (TestHistory& test : tests) {
    if (has_just_begun(test) && test.regressed_runs == 0) test.regressed_runs = 1;
  }
}

}  // namespace

bool IsKnownFlaky(const std::vector<TestHistory>& tests, const TestHistory& test,
                  const config::Thresholds& thresholds) {
  bool flaky = false;
  ForEachSameTest(tests, test.test, TestIdForm::kWhole,
                  [&](const TestHistory& in_mode) { flaky = flaky || HasShortEpisode(in_mode.outcomes, thresholds); });
  return flaky;
}

bool IsBroken(const std::vector<TestHistory>& tests, const config::Thresholds& thresholds) {
  const auto is_breaking = [&](const TestHistory& test) {
    const Streak streak = StreakOf(test.outcomes);
    const bool crashed_in_mass_failure = test.outcomes.ends_with(kUnseen) && streak.runs > 0 && streak.own_runs == 0;
    return (IsFresh(test) || (test.may_regress && crashed_in_mass_failure)) && !test.known_issue &&
           !IsKnownFlaky(tests, test, thresholds);
  };
  return CountTests(tests, is_breaking) >= thresholds.regression_tests;
}

int JudgeRegression(const std::vector<FailingTest>& failing, MassFailureState mass_failure,
                    const config::Thresholds& thresholds, std::vector<TestHistory>& tests) {
  for (TestHistory& test : tests) {
    if (mass_failure == MassFailureState::kOpen && IsFresh(test)) test.outcomes.back() = kMassFail;
    if (const Streak streak = StreakOf(test.outcomes);
        mass_failure == MassFailureState::kAccepted && streak.runs > streak.own_runs) {
      test.may_regress = false;
    }
    if (test.suspect_runs > 0 && FailsNow(test) && mass_failure != MassFailureState::kOpen) ++test.suspect_runs;
    if (test.regressed_runs > 0) ++test.regressed_runs;
  }
  if (mass_failure != MassFailureState::kOpen) OpenIfDue(failing, thresholds, tests);
  return CountTests(tests, [&](const TestHistory& test) { return IsInOpenRegression(test, thresholds); });
}

bool IsInOpenRegression(const TestHistory& test, const config::Thresholds& thresholds) {
  // An incomplete job fixes nothing.
  const std::size_t last_seen = test.outcomes.find_last_not_of(kUnseen);
  const bool failing = last_seen != std::string::npos && test.outcomes[last_seen] == kFail;
  return failing && test.regressed_runs >= 1 && test.regressed_runs <= thresholds.hold_runs;
}

}  // namespace tcid::analysis
