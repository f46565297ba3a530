#include "results/text_list.h"

#include <limits>
#include <numeric>

namespace tcid {

std::uint32_t TextList::Add(std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) bytes_ += part;
  if (bytes_.size() > std::numeric_limits<std::uint32_t>::max()) throw std::bad_alloc();
  ends_.push_back(static_cast<std::uint32_t>(bytes_.size()));
  return static_cast<std::uint32_t>(ends_.size() - 1);
}

std::vector<std::uint32_t> TextList::Sizes() const {
  std::vector<std::uint32_t> sizes(ends_.size());
  std::adjacent_difference(ends_.begin(), ends_.end(), sizes.begin());
  return sizes;
}

void TextList::TurnSizesIntoEnds() { std::partial_sum(ends_.begin(), ends_.end(), ends_.begin()); }

}  // namespace tcid
