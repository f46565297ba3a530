#pragma once

#include <string>
#include <vector>

#include "history/timeline.h"

namespace tcid::cli {

// For `check`: how many tests of the default branch's latest runs have an owner. Empty if no owners are configured.
// May throw StoreError.
std::vector<std::string> DescribeOwners(const history::Timeline& timeline);

}  // namespace tcid::cli
