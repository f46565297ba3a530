#pragma once

#include <vector>

#include "analysis/findings.h"
#include "analysis/test_history.h"
#include "config/config.h"

// Decides, from the histories that RecordTests has brought up to date, whether a model has broken.
namespace tcid::analysis {

// What a run is, as a whole.
enum class MassFailureState {
  kNone,
  kOpen,
  kAccepted,  // A mass failure that has lasted too long to be reported any further.
};

bool IsKnownFlaky(const std::vector<TestHistory>& tests, const TestHistory& test, const config::Thresholds& thresholds);

// Whether enough tests have just begun to fail, for whatever cause, or have failed only during a mass failure.
bool IsBroken(const std::vector<TestHistory>& tests, const config::Thresholds& thresholds);

// Marks the failures that belong to a mass failure, and opens a regression if it is due.
// `failing` holds the run's failures with their causes. Returns the number of tests in an open regression.
int JudgeRegression(const std::vector<FailingTest>& failing, MassFailureState mass_failure,
                    const config::Thresholds& thresholds, std::vector<TestHistory>& tests);

bool IsInOpenRegression(const TestHistory& test, const config::Thresholds& thresholds);

}  // namespace tcid::analysis
