#pragma once

#include "formats/input.h"
#include "results/report.h"

// What `bisect` uploads: {"bisected": [{"model": "cart", "test": "cart::total", "kind": "culprit", "commit":
// "3f9c2ab"}]}
namespace tcid::formats {

bool IsBisections(const Input& input);
Result<Report> ParseBisections(const Input& input);

}  // namespace tcid::formats
