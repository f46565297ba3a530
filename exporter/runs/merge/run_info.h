#pragma once

#include <map>
#include <string>
#include <vector>

#include "runs/merge/merge.h"

namespace tcid::runs {

// The labels of tcid_run_info: what collated reports state, and those JUnit properties that are `wanted`.
// Property names match whatever their case and punctuation.
std::map<std::string, std::string> RunInfo(const std::vector<RunPart>& parts, const std::vector<std::string>& wanted);

// The link to the CI job, from a JUnit property such as `job_url` or `BUILD_URL`. Empty if there is none.
std::string JobUrl(const std::vector<RunPart>& parts);

}  // namespace tcid::runs
