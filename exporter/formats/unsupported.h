#pragma once

#include <optional>
#include <string_view>

#include "formats/input.h"

namespace tcid::formats {

// The name of the input's format, if it is a well-known format of test results for which there is no parser.
std::optional<std::string_view> UnsupportedFormatOf(const Input& input);

}  // namespace tcid::formats
