#pragma once

// The rule that makes a break a regression, and how long its alert lasts. docs/findings.md has it for users.

#include <bitset>
#include <vector>

#include "analysis/breaks.h"
#include "config/config.h"

namespace tcid::analysis {

// Whether something that began at `since`, and has been reported in `runs` runs with this one, is still to be.
bool IsStillReported(int runs, Time since, Time now, const config::Thresholds& thresholds);

// For each of a stream's last large breaks, newest first, whether it was over after one run.
using ShortLivedBreaks = std::bitset<5>;

// Takes note of the large breaks that this run has settled. Call it for every model before any is judged.
void NoteWhatLasted(std::vector<TrackedBreak>& breaks, ShortLivedBreaks& short_lived);

// Sets `is_regression`, `has_alert` and `is_long_standing` of one model's breaks.
void JudgeBreaks(const RunMark& run, const ModelRows& rows, ShortLivedBreaks short_lived,
                 const config::Thresholds& thresholds, std::vector<TrackedBreak>& breaks);

}  // namespace tcid::analysis
