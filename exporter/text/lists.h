#pragma once

#include <iterator>
#include <string>

namespace tcid::text {

// "audio", "audio and text", "audio, text and vision".
template <typename Names>
std::string JoinWithAnd(const Names& names) {
  std::string words;
  auto left = std::size(names);
  for (const auto& name : names) {
    words += name;
    if (--left > 0) words += left == 1 ? " and " : ", ";
  }
  return words;
}

}  // namespace tcid::text
