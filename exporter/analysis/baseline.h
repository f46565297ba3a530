#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace tcid::analysis {

// The median of `measure` over `items`, which must not be empty.
template <typename Items, typename Measure>
double Median(const Items& items, const Measure& measure) {
  std::vector<double> values;
  values.reserve(items.size());
  for (const auto& item : items) values.push_back(static_cast<double>(std::invoke(measure, item)));
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

// Appends to a baseline, which keeps its last `length` items.
template <typename Item>
void Remember(Item item, int length, std::vector<Item>& baseline) {
  if (std::ssize(baseline) >= length) baseline.erase(baseline.begin());
  baseline.push_back(std::move(item));
}

}  // namespace tcid::analysis
