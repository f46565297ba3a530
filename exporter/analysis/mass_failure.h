#pragma once

#include <cstdint>

#include "analysis/breaks.h"
#include "config/config.h"

// Tells when many models break at once.
namespace tcid::analysis {

bool AreManyModels(int some, int all, const config::Thresholds& thresholds);

// The size of a break if it leaves its model broken, and otherwise 0. For that it must have several tests that are not
// known to be flaky, or a third of the `tests_ran` by the model's job.
int TestsTowardsMassFailure(const TrackedBreak& tracked, const TestsHistory& history, std::int64_t tests_ran,
                            const config::Thresholds& thresholds);

// The models of a run that are broken, and their tests.
struct Breakage {
  int models = 0;
  std::int64_t tests = 0;

  // Adds a model, if it has broken tests.
  void Add(std::int64_t broken_tests);
  bool IsMassFailure(int all_models, std::int64_t all_tests, const config::Thresholds& thresholds) const;
};

}  // namespace tcid::analysis
