#pragma once

#include "results/drop.h"
#include "results/report.h"
#include "results/result.h"

namespace tcid::formats {

// Reads one drop of any format, in any usual encoding. A truncated or malformed one is rejected whole.
// Fault::kForeign means a sound file of another kind, such as a coverage report. Thread-safe.
Result<Report> Parse(Drop drop);

// For a person: "JUnit XML".
std::string_view Name(Format format);

}  // namespace tcid::formats
