#pragma once

#include <string>
#include <vector>

#include "analysis/findings.h"
#include "analysis/regression.h"
#include "config/config.h"

namespace tcid::analysis {

// A complete job's share in the failure rate.
struct RateTerm {
  std::string model;
  std::int64_t failing = 0;
  std::int64_t ran = 0;
};
using RateTerms = std::vector<RateTerm>;  // By model.

struct RateHistory {
  std::vector<RateTerms> baseline;  // It stands still while a jump is open, so that it cannot absorb the jump unseen.
  RateTerms during_jump;            // Each model's last complete job since the jump opened.
  int jump_runs = 0;
};

// Compares a run's complete jobs with the baseline, sets `findings.comparison` and `findings.jump`, and adds the run
// to `history`.
void JudgeRate(RateTerms terms, MassFailureState mass_failure, const config::Thresholds& thresholds,
               RateHistory& history, ScopeFindings& findings);

}  // namespace tcid::analysis
