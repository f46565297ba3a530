#pragma once

#include <array>
#include <map>
#include <string>

#include "analysis/findings.h"
#include "analysis/job_size.h"
#include "analysis/rate_jump.h"
#include "analysis/test_history.h"
#include "config/config.h"

namespace tcid::analysis {

struct ModelState {
  SizeHistory size;
  TestsHistory tests;
};

// All that later findings need to know of a stream's runs so far. Its size does not grow with their number.
struct AnalysisState {
  std::map<std::string, ModelState> models;
  std::array<RateHistory, kScopes.size()> rates;
  std::string gpu_name;
  int mass_failure_runs = 0;
};

// The findings of `run`, which is then added to `state`. Passing a stream's runs through this, oldest first, from an
// empty AnalysisState, gives its whole history: nothing else has any influence, not even the clock.
Findings Assess(const Run& run, const config::Analysis& settings, AnalysisState& state);

}  // namespace tcid::analysis
