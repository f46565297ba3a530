#pragma once

#include "formats/input.h"
#include "results/report.h"
#include "results/result.h"

namespace tcid::formats {

bool IsJunit(const Input& input);

// Reads one JUnit report into its records. Records are not merged here, because that depends on settings.
// The counts in headers are never used.
Result<Report> ParseJunit(const Input& input);

}  // namespace tcid::formats
