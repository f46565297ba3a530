#pragma once

#include <optional>
#include <span>

#include "runs/merge/junit_run.h"

namespace tcid::runs {

struct MergedTest {
  const JunitTest* deciding = nullptr;  // The record that gives the status and the message.
  std::optional<double> seconds;
  bool flaky = false;
  TextId flake_message{};  // Of the first failure that a pass makes up for.
  int failed_reruns = 0;   // If it never passed, how often it failed again in a later attempt or a retry.
};

// What the records of one test in one cell amount to. They must be in the order of their attempts and files.
//
// Within an attempt the worst status counts, and files that disagree make a flake. Across attempts a pass and a
// failure, in either order, are a pass and a flake. So a pass hides a failure only if an attempt is stated.
MergedTest MergeRecords(std::span<const JunitTest* const> records);

}  // namespace tcid::runs
