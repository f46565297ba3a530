#pragma once

#include "formats/input.h"
#include "results/report.h"

namespace tcid::formats {

bool IsCollated(const Input& input);

// Reads a collated report. The file's name stands in for a GPU mode or a commit that the file does not state.
Result<Report> ParseCollated(const Input& input);

}  // namespace tcid::formats
