#pragma once

#include "runs/junit_run.h"

// A test that ran more than once counts once, and is flaky if it failed and then passed.
namespace tcid::runs {

// Joins the records of a test that one suite lists more than once. The source's `duplicates` decides the status.
void JoinRepeatedRecords(JunitRun& run);

// Joins the records of tests that ran again in another file, where the last result counts. That file is a later
// attempt of the same job, or is named as a retry, or holds only what failed in a larger file: tests, or their classes.
void JoinAttemptsAndRetries(JunitRun& run);

}  // namespace tcid::runs
