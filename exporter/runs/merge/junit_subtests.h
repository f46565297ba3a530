#pragma once

#include <set>

#include "runs/merge/junit_run.h"

namespace tcid::runs {

// The tests of a file that failed only because one of their subtests did.
std::set<const JunitTest*> ParentsOfFailures(const JunitFile& file, const JunitRun& run);

}  // namespace tcid::runs
