#include "analysis/regression.h"

#include <algorithm>
#include <map>
#include <optional>

#include "analysis/flakes.h"
#include "text/strings.h"

namespace tcid::analysis {
namespace {

constexpr int kFewestFailures = 2;
constexpr int kResultsLookedAt = 5;
constexpr std::size_t kShortLivedBreaksThatEndTrust = 2;

// Among its last results before the newest `streak_runs`. A pass on a retry counts too.
int FailuresBefore(std::size_t streak_runs, const TestRow& row, int newest_run) {
  const std::string_view outcomes = row.outcomes;
  int results = 0;
  int failures = 0;
  for (std::size_t end = outcomes.size() - std::min(streak_runs, outcomes.size());
       end > 0 && results < kResultsLookedAt; --end) {
    const char outcome = outcomes[end - 1];
    if (outcome != kPass && !IsFailure(outcome)) continue;
    ++results;
    const int run = newest_run - static_cast<int>(outcomes.size() - end);
    failures += outcome != kPass || std::ranges::binary_search(row.flaky_runs, run) ? 1 : 0;
  }
  return failures;
}

// Of the GPU mode in which it has the most.
int RecentFailures(const Streak& test, const ModelRows& rows) {
  const std::size_t streak_runs = test.row->outcomes.size() - (test.row->outcomes.rfind(kPass) + 1);
  int most = 0;
  for (const TestRow& row : rows.InAllModes(*test.row))
    most = std::max(most, FailuresBefore(streak_runs, row, rows.newest_run));
  return most;
}

// Whether it has ever had a single failure between passes, outside a mass failure.
bool HasFailedOnce(const Streak& test, const ModelRows& rows) {
  return std::ranges::any_of(rows.InAllModes(*test.row),
                             [](const TestRow& it) { return text::Contains(it.outcomes, "PFP"); });
}

// How many failures in a row make a regression of the test's present cause.
int FailuresNeeded(const Streak& test, const ModelRows& rows) {
  if (test.causes.size() > 1) {
    const auto before = test.had_other_cause >> static_cast<std::size_t>(test.causes.back().failures);
    return kFewestFailures + static_cast<int>((before << (before.size() - kResultsLookedAt)).count());
  }
  if (test.passed_in_other_mode && (test.is_flaky || HasFailedOnce(test, rows))) return kLongestFlakyStreak + 1;
  return std::min(kFewestFailures + RecentFailures(test, rows), kLongestFlakyStreak + 1);
}

bool HasFailedOftenEnough(const TrackedBreak& tracked, const ModelRows& rows) {
  if (tracked.unnamed_errors > 0) return tracked.failures >= kFewestFailures;
  return std::ranges::any_of(tracked.streaks, [&](const Streak* test) {
    const CauseStreak& cause = test->causes.back();
    return cause.key == tracked.key && test->FailuresWith(cause) >= FailuresNeeded(*test, rows);
  });
}

// The tests of a break that count towards a regression in its first run.
int ReliableTests(const TrackedBreak& tracked, const ModelRows& rows) {
  std::vector<const Streak*> tests = tracked.streaks;
  std::erase_if(tests, [&](const Streak* it) {
    // Each GPU mode has a machine of its own.
    const bool is_on_one_machine =
        it->test.mode == GpuMode::kUnknown || it->passed_in_other_mode || it->cause == Cause::kNetwork;
    return StreakOf(it->row->outcomes) > 1 || it->is_flaky || RecentFailures(*it, rows) > 0 ||
           (IsMachineCause(it->cause) && is_on_one_machine);
  });
  return tracked.unnamed_errors + CountTests(tests);
}

// Only a test's first cause counts, since one that was failing anyway fails its re-runs whatever the next cause is. An
// outage fails them too, so those of a mass failure's first run say nothing.
void NoteRerunsOfTests(const RunMark& run, TrackedBreak& tracked) {
  tracked.failed_reruns = 0;
  tracked.passes_alone = false;
  for (const Streak* test : tracked.streaks) {
    if (test->causes.front().key != tracked.key) continue;
    if (!tracked.in_mass_failure || tracked.first_bad.number != run.number)
      tracked.failed_reruns = std::max(tracked.failed_reruns, test->failed_reruns);
    tracked.passes_alone |= test->passes_alone;
    if (test->verdict && (!tracked.verdict || test->verdict->SaysMoreThan(*tracked.verdict)))
      tracked.verdict = test->verdict;
  }
}

}  // namespace

bool IsStillReported(int runs, Time since, Time now, const config::Thresholds& thresholds) {
  return runs <= thresholds.hold_runs || now - since < thresholds.hold_time;
}

void NoteWhatLasted(std::vector<TrackedBreak>& breaks, ShortLivedBreaks& short_lived) {
  std::optional<bool> has_lasted;
  for (TrackedBreak& tracked : breaks) {
    if (!tracked.began_large || (tracked.failures == 1 && !tracked.has_ended)) continue;
    tracked.began_large = false;
    has_lasted = has_lasted.value_or(false) || tracked.failures > 1;
  }
  if (!has_lasted) return;
  short_lived <<= 1;
  short_lived[0] = !*has_lasted;
}

void JudgeBreaks(const RunMark& run, const ModelRows& rows, ShortLivedBreaks short_lived,
                 const config::Thresholds& thresholds, std::vector<TrackedBreak>& breaks) {
  // Sizes are those of all that broke in one run, whatever the causes.
  std::map<std::int64_t, int> tests_by_run;
  std::vector<TrackedBreak*> begun;
  int reliable_tests = 0;
  for (TrackedBreak& tracked : breaks) {
    tests_by_run[tracked.first_bad.number] += tracked.size();
    if (tracked.first_bad.number != run.number || tracked.in_mass_failure) continue;
    const int own = ReliableTests(tracked, rows);
    reliable_tests += own;
    if (own > 0) begun.push_back(&tracked);
  }
  for (TrackedBreak* tracked : begun) tracked->began_large = reliable_tests >= thresholds.first_run_tests;

  for (TrackedBreak& tracked : breaks) {
    NoteRerunsOfTests(run, tracked);
    if ((!tracked.is_regression || tracked.rests_on_reruns) && tracked.size() > 0 &&
        tests_by_run[tracked.first_bad.number] >= thresholds.regression_tests) {
      const bool is_at_once = tracked.began_large && tracked.first_bad.number == run.number &&
                              short_lived.count() < kShortLivedBreaksThatEndTrust;
      const bool needs_no_reruns = is_at_once || tracked.passes_alone || HasFailedOftenEnough(tracked, rows);
      const bool is_confirmed = tracked.failed_reruns > 0 && !tracked.in_mass_failure;
      tracked.is_regression |= needs_no_reruns || is_confirmed;
      tracked.rests_on_reruns = tracked.is_regression && !needs_no_reruns;
    }
    tracked.is_flaky = tracked.unnamed_errors == 0 && std::ranges::all_of(tracked.streaks, &Streak::is_flaky);
    const bool is_open = tracked.is_regression && tracked.size() > 0;
    tracked.regression_runs += is_open ? 1 : 0;
    tracked.is_long_standing = !IsStillReported(tracked.regression_runs, tracked.first_bad.time, run.time, thresholds);
    tracked.has_alert = is_open && tracked.deserves_alert && !tracked.is_long_standing;
  }
}

}  // namespace tcid::analysis
