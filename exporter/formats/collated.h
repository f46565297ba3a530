#pragma once

#include <string_view>

#include "formats/json.h"
#include "results/report.h"

namespace tcid::formats {

// Reads a collated report. `path` stands in for a GPU mode or a commit that the file does not state.
Result<Report> ReadCollated(Json root, std::string_view path);

}  // namespace tcid::formats
