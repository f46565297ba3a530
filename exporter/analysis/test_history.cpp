#include "analysis/test_history.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "analysis/outcomes.h"
#include "analysis/renamed_tests.h"
#include "analysis/test_id.h"

namespace tcid::analysis {
namespace {

bool RanInMode(const Observation& seen, GpuMode mode) {
  return seen.complete && (mode == GpuMode::kUnknown || seen.job.by_mode[mode][Status::kFailed].has_value());
}

// How today's failures bear on a test that is already followed.
enum class IdMatch { kNone, kStandsIn, kTakenOver };

// For each mode whose passes are named, the followed tests among them. The views are into the tests' own names.
using NamedPasses = std::map<GpuMode, std::set<std::string_view>>;

NamedPasses PassesAmong(const std::vector<TestHistory>& tests, const std::vector<IdMatch>& claims,
                        const Observation& seen) {
  NamedPasses named;
  for (const auto& [mode, passes] : seen.job.passes) {
    std::set<std::string_view> not_failing;
    for (std::size_t index = 0; index < tests.size(); ++index) {
      if (tests[index].mode == mode && claims[index] == IdMatch::kNone) not_failing.insert(tests[index].test);
    }
    named[mode] = passes.Among(not_failing, seen.ids);
  }
  return named;
}

// What a test that is not among the failures did. Empty if the run cannot tell.
std::optional<Resolution> FateOf(const TestHistory& test, const Observation& seen, const NamedPasses& named) {
  if (!RanInMode(seen, test.mode)) return std::nullopt;
  if (const auto passes = named.find(test.mode); passes != named.end()) {
    // A module that could not be collected has no pass of its own.
    const bool is_module = test.status == Status::kError && !text::Contains(test.test, "::") &&
                           !std::ranges::binary_search(seen.job.skipped_tests, test.test);
    return is_module || passes->second.contains(test.test) ? Resolution::kPassed : Resolution::kNotRun;
  }
  // Today's files name no errors, or count failures without naming them. And a failure may have become an error.
  if (test.status == Status::kError || seen.has_error_jump ||
      (seen.job.failures.empty() && seen.job.counts.Of(Status::kFailed) > 0)) {
    return std::nullopt;
  }
  return Resolution::kUnknown;
}

// Returns the test's fate if it has just left the failures.
std::optional<Resolution> RecordNotFailing(const Observation& seen, const NamedPasses& named,
                                           const config::Thresholds& thresholds, TestHistory& test) {
  const std::optional<Resolution> fate = FateOf(test, seen, named);
  const std::size_t last_seen = test.outcomes.find_last_not_of(kUnseen);
  const char last = last_seen == std::string::npos ? kUnseen : test.outcomes[last_seen];
  const bool was_failing = StreakOf(test.outcomes).runs > 0;
  // A failure that goes just as many tests turn into skips has most likely been skipped too.
  const bool went_with_skips =
      was_failing && (seen.skip_jump_runs == 1 || (seen.skip_jump_runs > 1 && last == kNotRun));

  char outcome = kPass;
  if (!fate) outcome = kUnseen;
  if (fate == Resolution::kNotRun || (fate == Resolution::kUnknown && went_with_skips)) outcome = kNotRun;
  AppendOutcome(outcome, thresholds, test.outcomes);
  if (outcome == kPass) test.last_good = seen.mark;
  return was_failing && !(outcome == kNotRun && last == kNotRun) ? fate : std::nullopt;
}

TestHistory FirstHistory(const Failure& failure, const TestsHistory& history) {
  // Errors that were counted before may be the very ones that are named now.
  if (failure.status == Status::kError && history.had_unnamed_errors) return {};
  const ModeHistory& mode = history.modes.at(static_cast<std::size_t>(failure.mode));
  const auto skipped = history.skipped.find(failure.test);
  return {.outcomes = mode.outcomes,
          .last_good = skipped == history.skipped.end() ? mode.last_complete : skipped->second};
}

TestHistory RecordFailing(const Failure& failure, const Observation& seen, const config::Thresholds& thresholds,
                          const TestsHistory& history, std::vector<IdMatch>& claims) {
  const TestHistory* known = nullptr;
  ForEachSameTest(history.tests, failure.test, seen.ids, [&](const TestHistory& test) {
    if (test.mode != failure.mode) return;
    // A cut id stands in for its whole ids, which keep their histories. A whole id takes over from its cut one.
    IdMatch& claim = claims[&test - history.tests.data()];
    claim = std::max(claim, test.test.size() > failure.test.size() ? IdMatch::kStandsIn : IdMatch::kTakenOver);
    const bool is_better = known == nullptr || StreakOf(test.outcomes).runs > StreakOf(known->outcomes).runs;
    if (test.test == failure.test || (is_better && (known == nullptr || known->test != failure.test))) known = &test;
  });
  TestHistory test = known == nullptr ? FirstHistory(failure, history) : *known;
  if (StreakOf(test.outcomes).runs == 0) {
    test.first_bad = seen.mark;
    test.may_regress = test.outcomes.find(kPass) != std::string::npos;
    test.suspect_runs = test.regressed_runs = 0;
  }
  test.test = failure.test;
  test.mode = failure.mode;
  test.status = failure.status;
  AppendOutcome(kFail, thresholds, test.outcomes);
  return test;
}

void RecordJob(const Observation& seen, const config::Thresholds& thresholds, TestsHistory& history) {
  if (seen.complete) {
    std::map<std::string, std::optional<RunMark>> skipped;
    for (const std::string& test : seen.job.skipped_tests) {
      const auto before = history.skipped.find(test);
      skipped[test] = before == history.skipped.end() ? history.modes.front().last_complete : before->second;
    }
    history.skipped = std::move(skipped);
    history.had_unnamed_errors = seen.job.passes.empty();
  }
  for (std::size_t index = 0; index < history.modes.size(); ++index) {
    const bool ran = RanInMode(seen, static_cast<GpuMode>(index));
    AppendOutcome(ran ? kPass : kUnseen, thresholds, history.modes.at(index).outcomes);
    if (ran) history.modes.at(index).last_complete = seen.mark;
  }
}

}  // namespace

std::vector<NoLongerFailing> RecordTests(const Observation& seen, const config::Thresholds& thresholds,
                                         TestsHistory& history) {
  if (seen.ids == TestIdForm::kWhole) FollowRenamedTests(seen.job, history.tests);
  std::vector<TestHistory> tests;
  tests.reserve(std::max(seen.job.failures.size(), history.tests.size()));
  std::vector<IdMatch> claims(history.tests.size(), IdMatch::kNone);
  for (const Failure& failure : seen.job.failures) {
    tests.push_back(RecordFailing(failure, seen, thresholds, history, claims));
  }

  const NamedPasses named = PassesAmong(history.tests, claims, seen);
  std::vector<NoLongerFailing> gone;
  for (std::size_t index = 0; index < claims.size(); ++index) {
    TestHistory& test = history.tests[index];
    if (claims[index] == IdMatch::kTakenOver) continue;
    if (claims[index] == IdMatch::kStandsIn) {
      AppendOutcome(kUnseen, thresholds, test.outcomes);
    } else if (const auto resolution = RecordNotFailing(seen, named, thresholds, test)) {
      bool still_fails = false;
      ForEachSameTest(seen.job.failures, test.test, seen.ids, [&](const Failure&) { still_fails = true; });
      if (!still_fails && (gone.empty() || gone.back().test != test.test)) gone.push_back({test.test, *resolution});
    }
  }
  for (std::size_t index = 0; index < claims.size(); ++index) {
    TestHistory& test = history.tests[index];
    const bool failed_lately = StreakOf(test.outcomes).runs > 0 || test.outcomes.find(kFail) != std::string::npos;
    if (claims[index] != IdMatch::kTakenOver && failed_lately) tests.push_back(std::move(test));
  }
  std::inplace_merge(
      tests.begin(), tests.begin() + std::ssize(seen.job.failures), tests.end(),
      [](const TestHistory& a, const TestHistory& b) { return std::tie(a.test, a.mode) < std::tie(b.test, b.mode); });
  history.tests = std::move(tests);
  RecordJob(seen, thresholds, history);
  return gone;
}

}  // namespace tcid::analysis
