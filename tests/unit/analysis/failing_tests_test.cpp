#include <gtest/gtest.h>

#include "analysis/known_issues.h"
#include "analysis/made_up_stream.h"

namespace tcid::analysis {
namespace {

State StateAfter(const std::string& letters) {
  MadeUpStream stream;
  stream.Play(letters);
  return stream.first_failing().state;
}

// The last good and the first bad commit.
std::string CommitRange(const std::string& letters) {
  MadeUpStream stream;
  letters.find('S') == std::string::npos ? stream.Play(letters) : stream.PlayTests({letters});
  const FailingTest& test = stream.first_failing();
  return (test.last_good ? test.last_good->commit : "") + ".." + test.first_bad->commit;
}

TEST(State, IsNewOnlyWhereWeSawItBegin) {
  EXPECT_EQ(StateAfter("PF"), State::kNew);
  EXPECT_EQ(StateAfter("PFF"), State::kPersistent);
  EXPECT_EQ(StateAfter("F"), State::kPersistent);
  EXPECT_EQ(StateAfter("-F"), State::kPersistent);
}

TEST(State, SteadyFailureIsNotIntermittent) {
  EXPECT_EQ(StateAfter("PFPPFPPF"), State::kIntermittent);
  EXPECT_EQ(StateAfter("PPPPFFFF"), State::kPersistent);
  EXPECT_EQ(StateAfter("PFPPFFFF"), State::kPersistent);
  EXPECT_EQ(StateAfter("PFFFFPPF"), State::kNew);
}

TEST(State, LooksPastSkipsAndIncompleteRuns) {
  EXPECT_EQ(StateAfter("PF-F"), State::kPersistent);
  EXPECT_EQ(StateAfter("PFSF"), State::kPersistent);
}

TEST(State, ForgetsEpisodesOutsideTheWindowAndIsNotFooledByItsEdge) {
  EXPECT_EQ(StateAfter("PF" + std::string(30, 'P') + "F"), State::kNew);
  EXPECT_EQ(StateAfter("PFFFFFF" + std::string(28, 'P') + "F"), State::kNew);
}

TEST(Streak, HasItsLastGoodAndFirstBadCommit) {
  EXPECT_EQ(CommitRange("PPFFF"), "c1..c2");
  EXPECT_EQ(CommitRange("P-F-F"), "c0..c2");
  EXPECT_EQ(CommitRange("PSSF"), "c0..c3");
  EXPECT_EQ(CommitRange("FF"), "..c0");
  EXPECT_EQ(CommitRange("P" + std::string(50, 'F')), "c0..c1");
}

TEST(Streak, GoesOnWhetherAnIdIsWholeOrCut) {
  const auto failing = [](const std::vector<std::string>& ids) {
    ModelResult job = JobWith("m");
    for (const std::string& id : ids) job.results.push_back(ResultOf(id));
    return job;
  };
  MadeUpStream stream;
  stream.Next({failing({})});
  stream.Next({failing({"t::p[a b]"})});
  EXPECT_TRUE(stream.Next({failing({"t::p[a"})}).tests.at(0).no_longer_failing.empty());
  EXPECT_EQ(stream.first_failing().first_bad->commit, "c1");
  EXPECT_TRUE(stream.Next({failing({"t::p[a b]"})}).tests.at(0).no_longer_failing.empty());
  EXPECT_EQ(stream.first_failing().first_bad->commit, "c1");
  EXPECT_EQ(stream.Next({failing({"t::p[a b]", "t::p[a c]"})}).tests.at(0).failing.at(1).state, State::kNew);
}

TEST(Streak, AnErrorIsNeitherNewNorFixedBecauseADayLackedItsName) {
  ModelResult named = JobWith("m");
  named.results.push_back(ResultOf("t::e", Outcome::kError));
  named.detailed_modes = {GpuMode::kUnknown};
  MadeUpStream stream;
  stream.Next({JobWith("m")});
  EXPECT_EQ(stream.Next({named}).tests.at(0).failing.at(0).state, State::kPersistent);
  EXPECT_TRUE(stream.Next({JobWith("m")}).tests.at(0).no_longer_failing.empty());
}

TEST(NoLongerFailing, SaysWhatIsKnownAndOnlyForACompleteJob) {
  const auto resolution = [](const ModelResult& job) {
    MadeUpStream stream;
    stream.Play("F", 1);
    const auto& gone = stream.Next({job}).tests.at(0).no_longer_failing;
    return gone.empty() ? "" : Name(gone.at(0).resolution);
  };
  ModelResult job = JobWith("m");
  EXPECT_EQ(resolution(job), "unknown");
  job.detailed_modes = {GpuMode::kUnknown};
  job.results.push_back(ResultOf("t::other", Outcome::kPassed));
  EXPECT_EQ(resolution(job), "not_run");
  job.results.push_back(ResultOf("t::000", Outcome::kPassed));
  EXPECT_EQ(resolution(job), "passed");
  EXPECT_EQ(resolution(CrashedJob("m")), "");
  EXPECT_EQ(resolution(JobWith("m", 0, 50)), "");
}

TEST(NoLongerFailing, OnlyAModuleIsTakenToPassWhenItVanishes) {
  const auto resolution = [](bool is_module) {
    ModelResult job = NamedJob("m", "PP");
    job.results.push_back({.test = {NameId("no_colons")}, .outcome = Outcome::kError, .is_module = is_module});
    MadeUpStream stream;
    stream.Next({job});
    return stream.Next({NamedJob("m", "PP")}).tests.at(0).no_longer_failing.at(0).resolution;
  };
  EXPECT_EQ(resolution(true), Resolution::kPassed);
  EXPECT_EQ(resolution(false), Resolution::kNotRun);
}

TEST(KnownIssue, CanBeForOneSuiteAndIsNotedWhenItMatches) {
  MadeUpStream stream;
  stream.settings.known_issues = {{.test = text::Pattern("t::"), .suite = text::Pattern("other"), .reason = "a"},
                                  {.test = text::Pattern("t::"), .suite = text::Pattern("tests"), .reason = "b"}};
  stream.Play("F");
  EXPECT_EQ(stream.first_failing().known_issue->reason, "b");
  stream.Play(std::string(29, 'P'));
  EXPECT_EQ(stream.last().summary.matched_known_issues, std::vector{IdOfKnownIssue(stream.settings.known_issues[1])});
  stream.Play("P");
  EXPECT_TRUE(stream.last().summary.matched_known_issues.empty());
}

TEST(KnownIssue, SilencesARegressionUntilItExpiresAndChangesNoCount) {
  MadeUpStream stream;
  stream.settings.known_issues.push_back({.test = text::Pattern("t::00"), .expires = text::ParseDate("2026-03-03")});
  EXPECT_EQ(stream.Play("PFF"), "000");
  EXPECT_EQ(stream.last().models.at(0).counts.Failing(), 3);
  EXPECT_EQ(stream.Play("F"), "3");
}

TEST(Baselines, RestartOnAnotherGpu) {
  MadeUpStream stream;
  stream.Next({JobWith("m")}, "mi300");
  const Findings& findings = stream.Next({JobWith("m", 20, 50)}, "mi325");
  EXPECT_EQ(findings.models.at(0).regressed_tests, 0);
  EXPECT_EQ(findings.models.at(0).incomplete, Incomplete::kNo);
  EXPECT_FALSE(findings.summary[Scope::kAll].comparison);
}

}  // namespace
}  // namespace tcid::analysis
