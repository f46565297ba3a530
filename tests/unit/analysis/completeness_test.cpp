#include <gtest/gtest.h>

#include "analysis/made_up_stream.h"
#include "analysis/peers.h"

namespace tcid::analysis {
namespace {

ModelResult JobSkipping(int skipped, int total = 100) {
  return {.name = "m", .counts = Counts(total - skipped, 0, skipped, 0)};
}

std::string_view ReasonAfterAWholeJob(const std::vector<ModelResult>& jobs) {
  MadeUpStream stream;
  stream.Next({JobWith("m")});
  return Name(stream.Next(jobs).models.at(0).incomplete);
}

TEST(Completeness, HasItsReason) {
  EXPECT_EQ(ReasonAfterAWholeJob({JobWith("m", 0, 91)}), "");
  EXPECT_EQ(ReasonAfterAWholeJob({JobWith("m", 0, 89)}), "short");
  EXPECT_EQ(ReasonAfterAWholeJob({JobWith("m", 0, 0)}), "empty");
  EXPECT_EQ(ReasonAfterAWholeJob({CrashedJob("m")}), "crashed");
  EXPECT_EQ(ReasonAfterAWholeJob({{.name = "m", .ending = JobEnding::kMalformed}}), "malformed");
  EXPECT_EQ(ReasonAfterAWholeJob({}), "missing");
}

TEST(Completeness, AModuleThatCannotBeCollectedRanNothingButATestThatErrsDid) {
  const auto reason = [](bool is_module) {
    const ModelResult job{.name = "m",
                          .counts = Counts(0, 0, 0, 1),
                          .results = {{.test = {NameId("m")}, .outcome = Outcome::kError, .is_module = is_module}}};
    return MadeUpStream().Next({job}).models.at(0).incomplete;
  };
  EXPECT_EQ(reason(true), Incomplete::kEmpty);
  EXPECT_EQ(reason(false), Incomplete::kNo);
}

TEST(Completeness, AShortJobStaysOutOfItsBaselineUntilItIsTheNewNormal) {
  MadeUpStream stream;
  stream.Next({JobWith("m")});
  EXPECT_EQ(stream.Repeat(7, {JobWith("m", 0, 50)}).models.at(0).incomplete, Incomplete::kShort);
  EXPECT_EQ(stream.Next({JobWith("m", 0, 50)}).models.at(0).incomplete, Incomplete::kNo);
  EXPECT_EQ(stream.Next({JobWith("m", 0, 50)}).models.at(0).incomplete, Incomplete::kNo);
}

TEST(Completeness, AModelThatIsGoneForGoodStopsBeingReported) {
  MadeUpStream stream;
  stream.Next({JobWith("gone"), JobWith("m")});
  EXPECT_EQ(stream.Repeat(7, {JobWith("m")}).models.size(), 2U);
  EXPECT_EQ(stream.Next({JobWith("m")}).models.size(), 1U);
}

TEST(SkipJump, CountsTestsThatTurnedIntoSkipsAndHoldsThroughACrash) {
  MadeUpStream stream;
  stream.Repeat(3, {JobSkipping(10)});
  EXPECT_EQ(stream.Repeat(6, {JobSkipping(40)}).models.at(0).skip_jump_tests, 30);
  EXPECT_EQ(stream.Next({CrashedJob("m")}).models.at(0).skip_jump_tests, 30);
  EXPECT_EQ(stream.Repeat(2, {JobSkipping(40)}).models.at(0).skip_jump_tests, 0);
}

TEST(SkipJump, NewTestsThatAreSkippedAreNone) {
  MadeUpStream stream;
  stream.Next({JobSkipping(10)});
  EXPECT_EQ(stream.Next({JobSkipping(60, 150)}).models.at(0).skip_jump_tests, 0);
}

ModelOnHardware FirstModelOf(const Findings& findings) {
  return {&findings.summary, &findings.models.at(0), &findings.tests.at(0)};
}

TEST(Peers, AGapBetweenHardwaresIsReportedUntilItHasLongBeenSteady) {
  MadeUpStream small;
  MadeUpStream large;
  const auto completeness = [&](int runs) {
    const std::array peers{FirstModelOf(large.Repeat(runs, {JobWith("m")}))};
    return CompletenessAmong(FirstModelOf(small.Repeat(runs, {JobWith("m", 0, 50)})), peers, {}).reason;
  };
  EXPECT_EQ(completeness(1), Incomplete::kBehindPeer);
  EXPECT_EQ(completeness(6), Incomplete::kBehindPeer);
  EXPECT_EQ(completeness(1), Incomplete::kNo);
}

// After 20 runs of the first sizes and one of the second, on a hardware and on its peer.
Incomplete AfterSizesChange(std::pair<int, int> own_sizes, std::pair<int, int> peers_sizes) {
  MadeUpStream own;
  MadeUpStream peer;
  own.Repeat(20, {JobWith("m", 0, own_sizes.first)});
  peer.Repeat(20, {JobWith("m", 0, peers_sizes.first)});
  const std::array peers{FirstModelOf(peer.Next({JobWith("m", 0, peers_sizes.second)}))};
  return CompletenessAmong(FirstModelOf(own.Next({JobWith("m", 0, own_sizes.second)})), peers, {}).reason;
}

TEST(Peers, AStandingGapIsNotReportedAgainWhenEitherSideGrows) {
  EXPECT_EQ(AfterSizesChange({100, 100}, {100, 200}), Incomplete::kBehindPeer);
  EXPECT_EQ(AfterSizesChange({50, 50}, {100, 200}), Incomplete::kNo);
  EXPECT_EQ(AfterSizesChange({50, 70}, {100, 100}), Incomplete::kNo);
  EXPECT_EQ(AfterSizesChange({50, 100}, {100, 200}), Incomplete::kNo);
}

TEST(Peers, AHardwareThatHasNotRunSinceItsPeerGrewIsNotBehind) {
  MadeUpStream own;
  MadeUpStream peer;
  peer.Repeat(20, {JobWith("m")});
  const std::array peers{FirstModelOf(peer.Next({JobWith("m", 0, 200)}))};
  EXPECT_EQ(CompletenessAmong(FirstModelOf(own.Repeat(20, {JobWith("m")})), peers, {}).reason, Incomplete::kNo);
}

TEST(Peers, AFailureIsHardwareOnlyOnceAnotherHasRunTheModelWhole) {
  const auto only_here = [](const std::string& peers_letters) {
    MadeUpStream own;
    MadeUpStream peer;
    own.Play("PF");
    peer.Play(peers_letters);
    return IsHardwareOnly(own.first_failing(), std::array{FirstModelOf(peer.last())});
  };
  EXPECT_TRUE(only_here("PP"));
  EXPECT_FALSE(only_here("PF"));
  EXPECT_FALSE(only_here("P-"));
  EXPECT_FALSE(only_here("P"));  // Its run of that day has not arrived.
}

}  // namespace
}  // namespace tcid::analysis
