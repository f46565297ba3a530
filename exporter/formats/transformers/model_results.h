#pragma once

#include "formats/input.h"
#include "results/report.h"
#include "results/result.h"

namespace tcid::formats {

bool IsModelResults(const Input& input);

// Reads model_results.json, or a sibling job's file, in any shape that it has had. Its name tells the suite.
// An entry that makes no sense becomes a malformed job with no counts, and the others are kept.
Result<Report> ParseModelResults(const Input& input);

}  // namespace tcid::formats
