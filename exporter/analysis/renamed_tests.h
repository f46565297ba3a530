#pragma once

#include <vector>

#include "analysis/test_history.h"
#include "results/run.h"

namespace tcid::analysis {

// A JUnit test's id gains a suffix such as " [py3.12]" when another test of that name appears, and loses it when the
// other goes. This gives the history of an id that the run no longer has to the failures that only add suffixes to it
// or lack some. `tests` is sorted by test and mode, and stays so.
void FollowRenamedTests(const ModelResult& model, std::vector<TestHistory>& tests);

}  // namespace tcid::analysis
