#pragma once

#include <map>
#include <string>
#include <vector>

#include "runs/merge.h"

namespace tcid::runs {

// The labels of tcid_run_info: what collated reports state, and those JUnit properties that are `wanted`.
// Property names match whatever their case and punctuation.
std::map<std::string, std::string> RunInfo(const std::vector<RunPart>& parts, const std::vector<std::string>& wanted);

}  // namespace tcid::runs
