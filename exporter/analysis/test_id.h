#pragma once

#include <algorithm>
#include <string_view>

#include "results/test_list.h"

namespace tcid::analysis {

// Calls `visit` for each item that is the test `id`, which may be under its whole or its cut id.
// The items have a member `test`, by which they are sorted.
template <typename Items, typename Visit>
void ForEachSameTest(Items& items, std::string_view id, TestIdForm ids, const Visit& visit) {
  const auto stem = [ids](std::string_view test) { return ids == TestIdForm::kMayBeCut ? CutId(test) : test; };
  const std::string_view wanted = stem(id);
  auto item = std::partition_point(items.begin(), items.end(), [wanted](const auto& it) { return it.test < wanted; });
  for (; item != items.end() && stem(item->test) == wanted; ++item) {
    if (item->test == id || item->test == wanted || id == wanted) visit(*item);
  }
}

}  // namespace tcid::analysis
