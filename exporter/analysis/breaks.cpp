#include "analysis/breaks.h"

#include <algorithm>
#include <tuple>

namespace tcid::analysis {
namespace {

// A regression that has been reported for long enough is accepted, and its tests are plain failures from then on.
void DropFinishedBreaks(const config::Thresholds& thresholds, std::vector<Streak>& streaks,
                        std::vector<TrackedBreak>& breaks) {
  std::erase_if(breaks, [&](const TrackedBreak& tracked) {
    if (tracked.regression_runs < thresholds.hold_runs) return tracked.has_ended;
    for (Streak& test : streaks) {
      if (test.break_run == tracked.run) test.break_run.reset();
    }
    return true;
  });
}

void AddTest(const Streak& test, const Observation& seen, text::Texts& texts, TrackedBreak& tracked) {
  tracked.has_ended = false;
  tracked.failures = std::max(tracked.failures, StreakOf(test.row->outcomes));
  // The commits to search reach back to the test that passed longest ago.
  if (tracked.run == seen.run && test.last_good &&
      (!tracked.last_good ||
       std::tie(test.last_good->time, test.last_good->id) < std::tie(tracked.last_good->time, tracked.last_good->id))) {
    tracked.last_good = *test.last_good;
  }
  // An incomplete job fixes nothing, so its tests stay in the break. A test that is skipped leaves it for that time.
  if (!test.known_issue && IsFailure(LastSeen(test.row->outcomes)))
    tracked.tests.push_back(texts.Get(test.row->shown()));
}

// A test that is known by its whole id is left out if the run has the id that it is cut to.
void SortTests(TestIdForm ids, std::vector<std::string>& tests) {
  std::ranges::sort(tests);
  const auto is_same = [ids](const std::string& kept, const std::string& next) {
    return kept == next || (ids == TestIdForm::kMayBeCut && kept == CutId(next));
  };
  tests.erase(std::unique(tests.begin(), tests.end(), is_same), tests.end());
}

}  // namespace

std::vector<const Streak*> FailingNow(const TrackedBreak& tracked, const std::vector<Streak>& streaks) {
  std::vector<const Streak*> tests;
  for (const Streak& test : streaks) {
    if (test.break_run == tracked.run && test.failure != nullptr && !test.known_issue) tests.push_back(&test);
  }
  return tests;
}

void UpdateBreaks(const Observation& seen, const ErrorJump& errors, const config::Thresholds& thresholds,
                  text::Texts& texts, std::vector<Streak>& streaks, std::vector<TrackedBreak>& breaks) {
  DropFinishedBreaks(thresholds, streaks, breaks);
  TrackedBreak& newest = breaks.emplace_back();
  newest.run = seen.run;
  for (TrackedBreak& tracked : breaks) {
    tracked.tests.clear();
    tracked.unnamed_errors = 0;
    tracked.has_ended = true;  // Until one of its tests says otherwise.
  }
  const auto break_of = [&breaks](int run) { return std::ranges::find(breaks, run, &TrackedBreak::run); };
  for (const Streak& test : streaks) {
    if (!test.break_run) continue;
    if (const auto tracked = break_of(*test.break_run); tracked != breaks.end()) AddTest(test, seen, texts, *tracked);
  }
  for (TrackedBreak& tracked : breaks) SortTests(seen.ids, tracked.tests);
  if (const auto tracked = break_of(errors.first_run); errors.tests > 0 && tracked != breaks.end()) {
    tracked->has_ended = false;
    tracked->unnamed_errors = errors.tests;
    tracked->failures = std::max(tracked->failures, errors.runs);
    if (!tracked->last_good && errors.last_good) tracked->last_good = *errors.last_good;
  }
  if (newest.has_ended) {
    breaks.pop_back();
  } else {
    newest.first_bad = *seen.mark;
  }
}

}  // namespace tcid::analysis
