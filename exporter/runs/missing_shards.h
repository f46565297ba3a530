#pragma once

#include <string>

#include "runs/run_files.h"

namespace tcid::runs {

// "shards 2, 4 of 4". Empty if the run has all the shards and files that were declared, or none were.
std::string MissingShards(const RunFiles& run);

}  // namespace tcid::runs
