#pragma once

#include <string>

#include "results/report.h"
#include "results/result.h"

namespace tcid::formats {

// Reads one JUnit report into its records. Records are not merged here, because that depends on settings.
// The counts in headers are never used.
Result<Report> ParseJunit(std::string bytes);

}  // namespace tcid::formats
