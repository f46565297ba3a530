#include <gtest/gtest.h>

#include "analysis/made_up_stream.h"

namespace tcid::analysis {
namespace {

std::string Regressed(const std::string& letters, int tests = 3) { return MadeUpStream().Play(letters, tests); }
std::string RegressedAmong(const std::vector<std::string>& rows) { return MadeUpStream().PlayTests(rows); }

// How many failures in a row confirm one test with this past.
std::size_t FailuresToConfirm(const std::string& past, MadeUpStream stream = {}) {
  stream.Play(past, 1);
  return stream.Play("FFFFFFFFFF", 1).find('1') + 1;
}

TEST(Regression, ThreeCleanTestsAreConfirmedAtOnceAndFewerByTheirSecondFailure) {
  EXPECT_EQ(Regressed("PFFP"), "0330");
  EXPECT_EQ(Regressed("PFFP", 2), "0020");
  EXPECT_EQ(Regressed("PFPP", 1), "0000");
}

TEST(Regression, HasALeastSize) {
  MadeUpStream stream;
  stream.settings.thresholds.regression_tests = 3;
  EXPECT_EQ(stream.Play("PFFFFP", 2), "000000");
  EXPECT_EQ(stream.Play("F", 3), "3");
}

TEST(Regression, NeedsTestsThatWereSeenToPass) {
  EXPECT_EQ(Regressed("FFF"), "000");
  EXPECT_EQ(RegressedAmong({"  FFF", "SSFFF", " SFFF"}), "00000");
  EXPECT_EQ(RegressedAmong({"P FF", "PSFF"}), "0002");
  EXPECT_EQ(RegressedAmong({" FPPPPPPFF"}), "0000000001");
}

TEST(Regression, ATestThatFailsFromItsFirstAppearanceIsNew) {
  MadeUpStream stream;
  stream.PlayTests({"  F"});
  EXPECT_EQ(stream.first_failing().state, State::kNew);
  EXPECT_TRUE(stream.first_failing().new_test);
  EXPECT_FALSE(stream.first_failing().last_good);
  EXPECT_EQ(stream.first_failing().recent, "F");
}

TEST(Regression, TheFlakierATestTheLongerItsStreakMustBe) {
  EXPECT_EQ(FailuresToConfirm("PPPPPPPPPP"), 2U);
  EXPECT_EQ(FailuresToConfirm("PPPPFPPPPP"), 2U);
  EXPECT_EQ(FailuresToConfirm("PPPPPPPFPP"), 3U);
  EXPECT_EQ(FailuresToConfirm("PFPFPFPFPFPP"), 4U);
}

TEST(Regression, TheMoreModelsUsuallyFailTheLongerAFlakyTestsStreakMustBe) {
  const auto failures_to_confirm = [](int noisy_models) {
    MadeUpStream stream;
    for (int run = 0; run < 40; ++run) {
      std::vector jobs{JobWith("m", run == 10 || run == 20 || run >= 30 ? 1 : 0)};
      for (int model = 0; model < 9; ++model) {
        jobs.push_back(JobWith(fmt::format("n{}", model), model < noisy_models ? 1 : 0, 100, "Flaky", run));
      }
      if (stream.Next(jobs).models.at(0).regressed_tests > 0) return run - 29;
    }
    return 0;
  };
  EXPECT_EQ(failures_to_confirm(0), 2);
  EXPECT_EQ(failures_to_confirm(4), 8);
}

TEST(Regression, FirstFailuresWaitOnceTheyHaveMostlyNotLasted) {
  const auto alerts_at_once = [](int blips) {
    MadeUpStream stream;
    for (int blip = 0; blip < blips; ++blip) {
      stream.Next({JobWith("m")});
      stream.Next({JobWith("m", 3, 100, "ValueError", 10 * blip)});
    }
    stream.Next({JobWith("m")});
    return stream.Next({JobWith("m", 3, 100, "ValueError", 90)}).models.at(0).regressed_tests > 0;
  };
  EXPECT_TRUE(alerts_at_once(1));
  EXPECT_FALSE(alerts_at_once(2));
}

TEST(Regression, ASecondFailureInANoisyRunWaitsOnceSuchFailuresHaveMostlyNotLasted) {
  const auto confirmed = [](int short_breaks, int noisy_models) {
    MadeUpStream stream;
    const auto next = [&stream](int failing, int first, int noisy) {
      std::vector jobs{JobWith("m", failing, 100, "ValueError", first)};
      for (int model = 0; model < 9; ++model) jobs.push_back(JobWith(fmt::format("n{}", model), model < noisy ? 1 : 0));
      return stream.Next(jobs).models.at(0).regressed_tests > 0;
    };
    for (int test = 0; test <= short_breaks; ++test) {
      for (const int failing : {0, 0, 0, 1}) next(failing, test, 0);
      if (test < short_breaks) next(1, test, 0);
    }
    return next(1, short_breaks, noisy_models);
  };
  EXPECT_TRUE(confirmed(0, 5));
  EXPECT_TRUE(confirmed(3, 4));
  EXPECT_FALSE(confirmed(3, 5));
}

TEST(Regression, TestsThatOnceBlippedCountInABreakThatOthersConfirm) {
  EXPECT_EQ(RegressedAmong({"PFPPFF", "PFPPFF", "PPPPFF", "PPPPFF"}), "000004");
}

TEST(Regression, AnOpenOneDoesNotHideTheNext) {
  MadeUpStream stream;
  EXPECT_EQ(stream.PlayTests({"PFFFFP", "PPPFFF", "PPPFFF"}), "001132");
  const Break& open = stream.last().tests.at(0).breaks.at(0);
  EXPECT_EQ(open.tests, (std::vector<std::string>{"t::001", "t::002"}));
  EXPECT_EQ(open.last_good.value().commit + ".." + open.first_bad.commit, "c2..c3");
}

TEST(Regression, APassThatAShortJobNamesEndsAStreak) {
  MadeUpStream stream;
  const std::string rest(20, 'P');
  for (const std::string& letters : {"P" + rest, "F" + rest, std::string("P")}) stream.Next({NamedJob("m", letters)});
  EXPECT_EQ(stream.last().models.at(0).incomplete, Incomplete::kShort);
  EXPECT_EQ(stream.Next({NamedJob("m", "F" + rest)}).models.at(0).regressed_tests, 0);
}

TEST(Regression, HoldsThroughACrashAndForASetNumberOfRuns) {
  EXPECT_EQ(Regressed("PF-FP"), "03330");
  EXPECT_EQ(Regressed("PFFFFFFFFF"), "0333333300");
}

TEST(Regression, AMachinesCauseWaitsForASecondRun) {
  EXPECT_EQ(Regressed("POP"), "000");
  EXPECT_EQ(Regressed("POO"), "003");
}

int RegressedInBothGpuModes(int tests, const std::string& message) {
  ModelResult job = JobWith("m");
  for (const GpuMode mode : kGpuModes) job.by_mode[mode] = Counts::Zero();
  MadeUpStream stream;
  stream.Next({job});
  for (int test = 0; test < tests; ++test) {
    for (const GpuMode mode : kGpuModes) {
      job.results.push_back(ResultOf(fmt::format("t::{}", test), Outcome::kFailed, message, mode));
    }
  }
  return stream.Next({job}).models.at(0).regressed_tests;
}

TEST(Regression, ATestInBothGpuModesCountsOnce) { EXPECT_EQ(RegressedInBothGpuModes(2, "ValueError"), 0); }

TEST(Regression, AMachinesCauseInBothGpuModesNeedNotWaitUnlessItIsTheNetwork) {
  EXPECT_EQ(RegressedInBothGpuModes(3, "MemoryError"), 3);
  EXPECT_EQ(RegressedInBothGpuModes(3, "ConnectionError"), 0);
}

TEST(Regression, TestsThatTurnIntoUnnamedErrorsAreOneAndFixNothing) {
  const ModelResult erring{.name = "m", .counts = Counts(20, 0, 0, 80)};
  MadeUpStream stream;
  stream.Play("F", 2);
  EXPECT_TRUE(stream.Next({erring}).tests.at(0).no_longer_failing.empty());
  EXPECT_EQ(stream.Repeat(6, {erring}).models.at(0).regressed_tests, 80);
  EXPECT_EQ(stream.Repeat(2, {erring}).models.at(0).regressed_tests, 0);
}

}  // namespace
}  // namespace tcid::analysis
