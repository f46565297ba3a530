#pragma once

#include <string_view>
#include <vector>

#include "config/config.h"
#include "results/classes.h"

namespace tcid::analysis {

// The line of a message or traceback that names the last exception, or else its first line.
std::string_view FinalException(std::string_view message);

// The user's rules come first, and are searched for in the whole text. Ours look at the final exception alone.
Cause CauseOf(std::string_view message, const std::vector<config::Rule<Cause>>& rules);
SkipReason ReasonOfSkip(std::string_view reason, const std::vector<config::Rule<SkipReason>>& rules);

}  // namespace tcid::analysis
