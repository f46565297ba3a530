#pragma once

#include <string>
#include <string_view>

#include "analysis/findings.h"
#include "config/config.h"

// A test's recent past is a string with one letter for each run, oldest first.
namespace tcid::analysis {

inline constexpr char kPass = 'P';  // Or, where only failures are named, not among them.
inline constexpr char kFail = 'F';
inline constexpr char kMassFail = 'M';  // Began to fail in a mass failure, which says little about the test.
inline constexpr char kNotRun = 'S';    // Skipped or gone, in a complete job.
inline constexpr char kUnseen = '-';    // The job was incomplete.

// The present streak of failures, looking past runs in which the test did not run.
struct Streak {
  int runs = 0;
  int own_runs = 0;  // Those outside mass failures.
};
Streak StreakOf(std::string_view outcomes);

// Whether a few failures were followed by a pass.
bool HasShortEpisode(std::string_view outcomes, const config::Thresholds& thresholds);

// Of a test that is failing. `known_flaky` is whether it has had a short episode, in any GPU mode.
State StateOf(std::string_view outcomes, bool known_flaky, const config::Thresholds& thresholds);

void AppendOutcome(char outcome, const config::Thresholds& thresholds, std::string& outcomes);

}  // namespace tcid::analysis
