#pragma once

#include <map>

#include "history/questions/differences.h"
#include "views/site/asked.h"

// What differs? compare.cpp works it out, and compare_document.cpp shows it.
namespace tcid::views {

struct Comparison {
  history::RunInStream from;
  history::RunInStream to;
  history::Differences all;               // Without its tests and models.
  std::map<history::Change, int> counts;  // Of all tests.
  // One page of those that match `change` and `cause`.
  Listed<history::ChangedTest> tests;
  Listed<history::CauseOfChange> causes;
  Listed<history::ChangedModel> models;

  bool IsOfOneStream() const { return from.stream == to.stream; }
};

Document ShowComparison(const Asked& asked, const Comparison& comparison);

}  // namespace tcid::views
