#pragma once

#include <string>
#include <vector>

#include "analysis/test_history.h"
#include "history/timeline.h"

// What questions about tests have in common. Each function may throw StoreError.
namespace tcid::history {

struct ModelAndTest {
  std::string model;
  std::string test;

  auto operator<=>(const ModelAndTest&) const = default;
};

// The findings of the runs at the positions from `begin` up to but not including `end`.
std::vector<FindingsId> FindingsOf(const Stream& stream, std::size_t begin, std::size_t end);

// The history of the last `length` runs before the position `end`, without times.
analysis::TestHistory HistoryBefore(const Timeline& timeline, const Stream& stream, std::size_t end, std::size_t length,
                                    std::optional<TextId> only_model = std::nullopt);

// The tests of a model that the run names, each once with its GPU modes merged. Sorted by their shown id.
std::vector<TestResult> NamedTests(const RunResults& results, const RunResults::Model& model);

}  // namespace tcid::history
