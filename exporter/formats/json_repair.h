#pragma once

#include <string>
#include <string_view>

#include "results/result.h"

// The slow path, for JSON that the strict parser refused.
namespace tcid::formats {

// Rewrites what Python writes and JSON forbids. Every line keeps its number.
// Fails if the text is cut short or nests too deeply; other faults are left for the parser.
Result<std::string> RepairJson(std::string_view json);

// The first syntax error, with its line and column.
std::string DescribeSyntaxError(std::string_view json);

}  // namespace tcid::formats
