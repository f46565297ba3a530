#pragma once

#include <vector>

#include "config/config.h"
#include "results/classes.h"

namespace tcid::analysis {

// The built-in rules for a skip's reason, which must be in lower case. The first match wins. Thread-safe.
const std::vector<config::Rule<SkipReason>>& BuiltInSkipRules();

}  // namespace tcid::analysis
