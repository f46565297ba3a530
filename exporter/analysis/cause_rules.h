#pragma once

#include <vector>

#include "config/config.h"
#include "results/classes.h"

namespace tcid::analysis {

// The built-in rules for a failure's final exception, which must be in lower case. The first match wins. Thread-safe.
const std::vector<config::Rule<Cause>>& BuiltInCauseRules();

}  // namespace tcid::analysis
