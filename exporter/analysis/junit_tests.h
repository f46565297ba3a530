#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/merge.h"

namespace tcid::analysis {

// Turns the JUnit records of `parts` into tests, and counts each under its model.
// Repeated records in one suite are one test. Equal ids in different suites or files stay apart, and get a suffix.
void AddJunitTests(const std::vector<RunPart>& parts, std::map<std::string, ModelResult>& models);

}  // namespace tcid::analysis
