#pragma once

#include "analysis/test_history.h"

namespace tcid::analysis {

// A JUnit test's id gains a suffix such as " [py3.12]" when another test of that name appears, and loses it when the
// other goes. This gives the history of an id that the run no longer has to the failures that only add suffixes to it
// or lack some. The run's passes must have been recorded.
void FollowRenamedTests(const Observation& seen, TestsHistory& history);

}  // namespace tcid::analysis
