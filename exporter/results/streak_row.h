#pragma once

// Streaks as the store keeps them. Their rows outlast the runs that they began in, and any release.

#include <cstdint>
#include <deque>
#include <memory>
#include <string>

#include "results/test.h"
#include "results/time.h"
#include "results/verdict.h"

namespace tcid {

// Enough of a run to tell a person which one is meant.
struct RunMark {
  Time time;
  std::string commit;  // May be empty.
  std::string id;
  std::int64_t number = 0;  // Of its row.
};

// For what each test or model remembers: thousands of them mean the same few runs.
using SharedMark = std::shared_ptr<const RunMark>;

// One test's failures since its last pass, in one stream.
struct StreakRow {
  SharedMark first_bad;
  SharedMark last_good;  // Null if it has not been seen to pass.
  TextId model{};
  TestKey test;
  bool new_test = false;  // It has failed since it first appeared, and we saw it appear.
  std::shared_ptr<const Verdict>
      verdict;  // Only new failures are bisected, so later runs do not repeat it. May be null.
};

// What one run does to the streaks of its stream.
struct RowChanges {
  std::deque<StreakRow> new_streaks;  // And those that were bisected.
  std::deque<StreakRow> ended_streaks;
};

}  // namespace tcid
