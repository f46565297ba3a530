#pragma once

#include <optional>
#include <vector>

#include "analysis/findings.h"
#include "config/config.h"

// Judges a model's job by its counts: is it complete, and did its tests turn into skips or errors?
namespace tcid::analysis {

// Tests that turned into errors which the files count but do not name.
struct ErrorJump {
  int tests = 0;
  int runs = 0;
  int first_run = 0;  // Its number in the stream.
  SharedMark last_good;
};

struct SizeHistory {
  std::vector<Counts> normal;  // The last jobs with nothing wrong. No job is added while something is.
  std::optional<Counts> last;  // The last complete job,
  SharedMark last_run;         // and its run.
  SteadySize steady;

  Incomplete incomplete = Incomplete::kNo;
  Time incomplete_since;  // When that reason first held.
  int missing_runs = 0;
  int empty_runs = 0;
  int short_runs = 0;

  int skip_jump_runs = 0;
  int skip_jump_tests = 0;
  Time skip_jump_since;
  ErrorJump errors;
};

// Whether `counts` has markedly fewer tests than `other`.
bool IsShortOf(const Counts& counts, const Counts& other, const config::Thresholds& thresholds);

// Adds a run, which has the number `run` in its stream, to `history`. `job` is null if the run lacks the model.
void JudgeSize(const ModelResult* job, int run, const SharedMark& mark, const config::Thresholds& thresholds,
               SizeHistory& history);

}  // namespace tcid::analysis
