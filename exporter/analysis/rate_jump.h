#pragma once

#include <vector>

#include "analysis/findings.h"
#include "config/config.h"

namespace tcid::analysis {

// A complete job's share in the failure rate.
struct RateTerm {
  TextId model{};
  std::int64_t failing = 0;
  std::int64_t ran = 0;
};
using RateTerms = std::vector<RateTerm>;  // By the id of the model.

struct RateHistory {
  std::vector<RateTerms> baseline;  // No run is added while a jump is open, or the jump would become the baseline.
  RateTerms during_jump;            // Each model's last complete job since the jump opened.
  int jump_runs = 0;
};

// Whether a run may join the baseline. One with a mass failure may not.
enum class FitForBaseline { kNo, kYes };

// Compares a run's complete jobs with the baseline, sets `findings.comparison` and `findings.jump`, and adds the run
// to `history`.
void JudgeRate(RateTerms terms, FitForBaseline fit, const config::Thresholds& thresholds, RateHistory& history,
               ScopeFindings& findings);

}  // namespace tcid::analysis
