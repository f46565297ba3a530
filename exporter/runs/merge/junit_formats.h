#pragma once

#include "runs/merge/junit_run.h"

namespace tcid::runs {

// Many tools write one run in two formats. This drops the second record of each such test, and keeps JUnit's.
//
// The formats name a test differently, so names are compared by their words. Records are dropped only if most of a
// file's tests have a match. A failure matches only a failure, so that none can be lost.
void DropSecondFormats(JunitRun& run);

}  // namespace tcid::runs
