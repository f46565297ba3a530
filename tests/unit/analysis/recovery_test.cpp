#include "analysis/recovery.h"

#include <gtest/gtest.h>

#include "analysis/made_up_stream.h"

namespace tcid::analysis {
namespace {

int PassesNeededAfter(std::string outcomes, std::vector<int> retried = {}) {
  return PassesNeeded({.outcomes = std::move(outcomes), .flaky_runs = std::move(retried)});
}

TEST(Recovery, TheRarerAFlakeTheMorePassesItNeeds) {
  EXPECT_EQ(PassesNeededAfter("PPPPPPPPFFFF"), 10);
  EXPECT_EQ(PassesNeededAfter("PFPFPFPF"), 10);
  EXPECT_EQ(PassesNeededAfter("PPPPFPPPPF"), 21);  // 0.8 to the 21st is below 1%.
  EXPECT_EQ(PassesNeededAfter("PPPPFFFPPSS-PPFF"), 21);
  EXPECT_EQ(PassesNeededAfter("PPPPPPPPPP", {3, 8}), 21);
  EXPECT_EQ(PassesNeededAfter("PPPPPPPPPPPPPPPPPPPF"), 90);
}

TEST(Recovery, EachTestOfAnIssueMustRecover) {
  MadeUpStream stream;
  stream.settings.known_issues = {{.model = text::Pattern("a")}};
  const auto after = [&stream](std::string_view letters, int runs) {
    for (int run = 1; run < runs; ++run) stream.Next({NamedJob("a", letters)});
    return stream.Next({NamedJob("a", letters)}).rankings.recoveries.at(0);
  };
  after("FFP", 3);
  EXPECT_EQ(after("PFP", 12).passes, 0);
  EXPECT_FALSE(after("PSP", 12).recovered);
  EXPECT_FALSE(after("PPP", 9).recovered);
  EXPECT_TRUE(after("PPP", 1).recovered);
}

}  // namespace
}  // namespace tcid::analysis
