#pragma once

// Tells which records with one id are one test in one cell. merge_rule.h says what they then amount to.

#include <vector>

#include "runs/merge/junit_run.h"

namespace tcid::runs {

// The records of one test in one cell, in the order of their attempts, files and places in the file. Never empty.
struct TestRecords {
  std::vector<const JunitTest*> records;
  TextId id{};
  int occurrence = 0;  // Among the different tests of its suite that have the very same name.

  const JunitTest& first() const { return *records.front(); }
};

// Records are one test if their files are of the same cell and their suites are the same, or if one is of a later
// attempt and can only be a retry of the other. Dropped records are left out.
std::vector<TestRecords> SortIntoTests(const SameIdTests& same_id, const JunitRun& run);

// These can tell two tests of one id apart. pytest's host is always the machine, whatever it is called.
std::string ParentSuitesOf(const JunitTest& test);
std::string StableHostOf(const JunitTest& test);

}  // namespace tcid::runs
