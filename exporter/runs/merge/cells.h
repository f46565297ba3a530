#pragma once

#include <span>
#include <string>
#include <vector>

#include "runs/merge/same_test.h"

namespace tcid::runs {

// Such as " [linux] [mysql]".
struct CellName {
  std::string cell;  // It has the platform even if no other platform has the test, so that adding one renames nothing.
  std::string suffix;  // Only what tells the test from the others. Outputs show it.
  int number = 1;      // 2 or more if nothing but the order of their records tells it from another test.
};

// The cell of a test that is the only one with its id.
std::string PlatformCellOf(const JunitFile& file);

// In step with `tests`, which all have one id.
std::vector<CellName> NameCells(std::span<const TestRecords* const> tests, const JunitRun& run);

}  // namespace tcid::runs
