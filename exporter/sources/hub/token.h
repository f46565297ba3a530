#pragma once

#include <filesystem>
#include <string>

#include "results/result.h"

namespace tcid::sources::hub {

// The token in `file`, or with an empty path the one in HF_TOKEN, without the space around it. Empty if HF_TOKEN is
// unset. An error never quotes what was read.
Result<std::string> ReadToken(const std::filesystem::path& file);

}  // namespace tcid::sources::hub
