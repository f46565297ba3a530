#pragma once

#include "runs/merge/junit_run.h"

namespace tcid::runs {

// Drops each file whose records are all in other files too: a copy, a merged report, or a part of a merged report.
// Records are the same if their ids, statuses and durations are, and their suites have the same time and host.
// A merged report may have new times and hosts, if it is exactly the sum of several files.
void DropCopies(JunitRun& run);

}  // namespace tcid::runs
