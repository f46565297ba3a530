#pragma once

#include <set>

#include "runs/junit_run.h"

namespace tcid::runs {

// The tests of a file that failed only because one of their subtests did.
std::set<const JunitTest*> ParentsOfFailures(const JunitFile& file);

}  // namespace tcid::runs
