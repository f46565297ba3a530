#pragma once

#include <string>
#include <string_view>

namespace tcid::text {

// For one part of a URL: encodes everything but letters, digits and "-._~".
std::string PercentEncoded(std::string_view text);
// A "%" that no two hexadecimal digits follow stays. The result may be any bytes.
std::string PercentDecoded(std::string_view text);

// The address with these pairs of name and value as its query, in their order. Empty values are left out.
template <typename Pairs>
std::string WithQuery(std::string url, const Pairs& parameters) {
  char separator = '?';
  for (const auto& [name, value] : parameters) {
    if (value.empty()) continue;
    url += separator + PercentEncoded(name) + '=' + PercentEncoded(value);
    separator = '&';
  }
  return url;
}

}  // namespace tcid::text
