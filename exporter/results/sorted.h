#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace tcid {

// The first item with this key, or null. `items` must be sorted by `key_of`.
template <typename Items, typename Key, typename KeyOf>
auto* FindSorted(Items& items, const Key& key, KeyOf key_of) {
  const auto found = std::ranges::lower_bound(items, key, {}, key_of);
  return found != items.end() && std::invoke(key_of, *found) == key ? &*found : nullptr;
}

// Sorts the items, and keeps each once.
template <typename Item>
void SortUnique(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace tcid
