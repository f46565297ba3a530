#pragma once

#include <string>
#include <string_view>

namespace tcid::text {

// For one part of a URL: encodes everything but letters, digits and "-._~".
std::string PercentEncoded(std::string_view text);

}  // namespace tcid::text
