#pragma once

#include <map>
#include <string>
#include <vector>

#include "runs/merge.h"

namespace tcid::runs {

// Turns the JUnit records of `parts` into tests, and counts each under its model.
// Repeated records in one suite are one test. Equal ids in different suites or files stay apart, and get a suffix.
void AddJunitTests(const std::vector<RunPart>& parts, std::map<std::string, ModelResult>& models);

}  // namespace tcid::runs
