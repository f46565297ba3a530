#pragma once

#include <optional>
#include <vector>

#include "analysis/findings.h"
#include "config/config.h"

// Judges a model's job by its counts: is it complete, and did its tests turn into skips or errors?
namespace tcid::analysis {

struct SizeHistory {
  std::vector<Counts> normal;  // The last jobs with nothing wrong. It stands still while something is.
  std::optional<Counts> last;  // The last job that finished.
  int steady_runs = 0;
  int missing_runs = 0;
  int empty_runs = 0;
  int short_runs = 0;
  int skip_jump_runs = 0;
  int skip_jump_tests = 0;
  int error_jump_runs = 0;
  int error_jump_tests = 0;  // Tests that turned into errors which the files count but do not name.
};

// Whether `counts` has markedly fewer tests than `other`.
bool IsShortOf(const Counts& counts, const Counts& other, const config::Thresholds& thresholds);

// Adds a run to `history`. `job` is null if the run lacks the model.
Incomplete JudgeSize(const ModelResult* job, const config::Thresholds& thresholds, SizeHistory& history);

}  // namespace tcid::analysis
