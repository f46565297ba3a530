#include "analysis/mass_failure.h"

#include <algorithm>

namespace tcid::analysis {

bool AreManyModels(int some, int all, const config::Thresholds& thresholds) {
  return some >= thresholds.mass_failure_models && some >= thresholds.mass_failure_share * all;
}

int TestsTowardsMassFailure(const TrackedBreak& tracked, const TestsHistory& history, std::int64_t tests_ran,
                            const config::Thresholds& thresholds) {
  std::vector<const TestHistory*> failing;
  for (const TestHistory& test : history.tests) {
    if (test.break_run == tracked.run && IsFailure(LastSeen(test.outcomes))) failing.push_back(&test);
  }
  const int tests = tracked.unnamed_errors + CountTests(failing, [&](const TestHistory& test) {
                      return !test.known_issue &&
                             history.RecordInAllModes(test, thresholds.intermittent_window_runs, thresholds).IsClean();
                    });
  const bool is_much = tests >= thresholds.first_run_tests || 3 * std::int64_t{tracked.size()} >= tests_ran;
  return is_much ? tracked.size() : 0;
}

void Breakage::Add(std::int64_t broken_tests) {
  models += broken_tests > 0 ? 1 : 0;
  tests += broken_tests;
}

bool Breakage::IsMassFailure(int all_models, std::int64_t all_tests, const config::Thresholds& thresholds) const {
  const bool many_tests =
      static_cast<double>(tests) >= thresholds.mass_failure_test_share * static_cast<double>(all_tests);
  return AreManyModels(models, all_models, thresholds) || (models >= thresholds.mass_failure_models && many_tests);
}

}  // namespace tcid::analysis
