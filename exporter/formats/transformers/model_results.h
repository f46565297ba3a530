#pragma once

#include <string_view>

#include "formats/json.h"
#include "results/report.h"
#include "results/result.h"

namespace tcid::formats {

// Reads model_results.json, or a sibling job's file, in any shape that it has had. `path` tells the suite.
// An entry that makes no sense becomes a malformed job with no counts, and the others are kept.
Result<Report> ReadModelResults(Json root, std::string_view path);

}  // namespace tcid::formats
