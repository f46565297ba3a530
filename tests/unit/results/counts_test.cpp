#include "results/counts.h"

#include <gtest/gtest.h>

#include <limits>

namespace tcid {
namespace {

TEST(FailureRatio, CountsErrorsAndLeavesOutSkips) { EXPECT_EQ(FailureRatio(Counts(6, 1, 100, 1)), 0.25); }

TEST(FailureRatio, IsEmptyWhenNothingRan) {
  EXPECT_EQ(FailureRatio(Counts(0, 0, 5, 0)), std::nullopt);
  EXPECT_EQ(FailureRatio(Counts()), std::nullopt);
}

TEST(Counts, UnknownStaysUnknownInASum) {
  Counts old_file;
  old_file.Set(Status::kPassed, 3);
  Counts sum;
  (sum += old_file) += old_file;
  EXPECT_EQ(sum[Status::kPassed], 6);
  EXPECT_EQ(sum[Status::kSkipped], std::nullopt);
}

TEST(Counts, ASumNeverWrapsAround) {
  Counts counts(std::numeric_limits<int>::max(), 0, 0, 0);
  counts.Add(Status::kPassed, 1);
  EXPECT_EQ(counts[Status::kPassed], std::numeric_limits<int>::max());
}

}  // namespace
}  // namespace tcid
