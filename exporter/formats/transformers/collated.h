#pragma once

#include <string_view>

#include "formats/json_document.h"
#include "results/report.h"

namespace tcid::formats {

// The document's long list.
inline constexpr std::string_view kCollatedList = "results";

// Reads a collated report. `path` stands in for a GPU mode or a commit that the file does not state.
Result<Report> ReadCollated(const JsonDocument& document, std::string_view path);

}  // namespace tcid::formats
