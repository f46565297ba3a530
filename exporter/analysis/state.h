#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/breaks.h"
#include "analysis/findings.h"
#include "analysis/job_size.h"
#include "analysis/rate_jump.h"
#include "analysis/recovery.h"
#include "analysis/regression.h"
#include "analysis/run_size.h"
#include "analysis/slowdowns.h"
#include "analysis/streaks.h"

namespace tcid::analysis {

struct ModelState {
  TextId id{};  // Of its name.
  SizeHistory size;
  std::vector<Streak> streaks;  // By test.
  std::vector<TrackedBreak> breaks;
  bool emptied_in_mass_failure = false;
  ModelTimes times;
};

// What is open after a run: streaks, breaks, baselines. With the results of the last runs, it is all that later
// findings need to know. Its size does not grow with the number of runs.
struct AnalysisState {
  int runs = 0;
  std::map<std::string, ModelState> models;
  std::array<RateHistory, kScopes.size()> rates;
  RunSizeHistory size;
  ShortLivedBreaks short_lived_breaks;
  std::string gpu_name;
  // Set while each is open. Its alert keeps the incident that it began with.
  std::optional<Onset> mass_failure;
  std::optional<Onset> jump;
  std::map<std::uint64_t, int> known_issue_runs;      // By the issue's id, the last run in which it covered something.
  std::map<std::uint64_t, RecoveryState> recoveries;  // By the issue's id.
};

}  // namespace tcid::analysis
