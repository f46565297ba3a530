#include "analysis/slowdowns.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <map>
#include <span>

#include "analysis/baseline.h"

namespace tcid::analysis {
namespace {

constexpr std::size_t kSlowResultsToList = 3;
constexpr std::size_t kSlowResultsToBeUsual = 30;
constexpr std::size_t kResultsInPresentTime = 5;
constexpr int kRunsToForgetTimes = 30;
// A model whose number of tests changes by more than this share has a new usual time.
constexpr double kShareOfTestsThatMayChange = 0.1;

bool IsListed(const SlowStreak& streak) { return streak.times.size() >= kSlowResultsToList; }

void TakeAsUsual(SlowStreak& streak, UsualTime& usual) {
  for (const Milliseconds time : streak.times) usual.Add(time);
  streak = {};
}

void RecordTime(Milliseconds time, const RunMark& run, UsualTime& usual, SlowStreak& streak) {
  if (usual.IsSlow(time)) {
    if (streak.times.empty()) streak.first = run;
    streak.times.push_back(time);
    streak.last_was_usual = false;
    if (streak.times.size() > kSlowResultsToBeUsual) TakeAsUsual(streak, usual);
  } else if (IsListed(streak) && !streak.last_was_usual) {
    streak.last_was_usual = true;  // One quick run does not end it.
  } else {
    // A streak that was too short to be listed is part of the noise. A slowdown that has been mended is not.
    if (IsListed(streak)) streak = {};
    TakeAsUsual(streak, usual);
    usual.Add(time);
  }
}

Slowdown SlowdownOf(const std::string& model, const UsualTime& usual, const SlowStreak& streak) {
  const auto last_times = std::span(streak.times).last(std::min(streak.times.size(), kResultsInPresentTime));
  return {.model = model,
          .usual_seconds = usual.Median() / 1000.0,
          .seconds = Median(last_times, std::identity()) / 1000,
          .first_slow = streak.first,
          .runs = static_cast<int>(streak.times.size())};
}

// A failure may end early or wait for a timeout, and a retry runs twice.
bool HasTrueTime(const TestResult& result) {
  return result.time != kNoTime && result.outcome == Outcome::kPassed && !result.flaky;
}

// A model's results in the runs before the newest that have times, newest first.
using EarlierResults = std::vector<std::pair<const RunResults*, const RunResults::Model*>>;

// The test's usual time before the newest run, if `time` is slow against it. `test` is its key in the run before.
std::optional<UsualTime> UsualTimeIfSlow(Milliseconds time, TestKey test, const EarlierResults& earlier) {
  std::array<Milliseconds, UsualTime::kLength> times{};
  std::size_t count = 0;
  std::size_t as_slow = 0;
  for (const auto& [results, model] : earlier) {
    const TestResult result = results->Find(*model, test);
    if (model->renames > 0) test = results->KeyBefore(*model, test);
    if (!HasTrueTime(result)) continue;
    // Nearly every time ends here. The usual time is kept to three digits, hence the margin.
    if (!IsClearlySlower(time, result.time - result.time / 100) && ++as_slow > times.size() / 2) return std::nullopt;
    times.at(count++) = result.time;
    if (count == times.size()) break;
  }
  UsualTime usual;
  while (count > 0) usual.Add(times.at(--count));
  return usual.IsSlow(time) ? std::optional(usual) : std::nullopt;
}

void RecordSlowTest(Milliseconds time, const RunMark& run, SlowTest& test) {
  const bool was_listed = IsListed(test.streak);
  const bool was_slow = !test.streak.times.empty();
  RecordTime(time, run, test.usual, test.streak);
  if (!test.streak.times.empty()) {
    test.runs_left = kRunsToForgetTimes;
  } else if (was_listed) {
    test.runs_left = UsualTime::kLength;
  } else if (was_slow) {
    test.runs_left = std::min<int>(test.runs_left, UsualTime::kLength);
  }
}

}  // namespace

void RecordTestTimes(const ModelResult& job, TextId model, const TestHistory& history, text::Texts& texts,
                     ModelTimes& times, std::vector<Slowdown>& slower) {
  const RunResults& newest = history.Results(0);
  const RunResults::Model& in_newest = newest.FindModel(model);
  std::vector<SlowTest>& tests = times.tests;
  FollowRenames(newest.RenamesOf(in_newest), tests);
  std::erase_if(tests, [](SlowTest& test) { return test.runs_left-- == 0; });
  if (newest.times().empty()) return;

  EarlierResults earlier;
  TextId name = model;
  newest.FollowModelBack(name);
  for (std::size_t age = 1; age < std::min(history.size(), TestHistory::kRunsWithTimes); ++age) {
    earlier.emplace_back(&history.Results(age), &history.Results(age).FollowModelBack(name));
  }
  // Of a test that is slow in both GPU modes, the one that adds more time.
  std::map<ShownId, Slowdown> listed;
  const std::size_t known = tests.size();
  std::size_t next = 0;  // Both lists are sorted.
  for (const TestResult& result : job.results) {
    if (!HasTrueTime(result)) continue;
    while (next < known && tests[next].test < result.test) ++next;
    SlowTest* test = next < known && tests[next].test == result.test ? &tests[next] : nullptr;
    if (test == nullptr && IsClearlySlower(result.time, 0)) {
      const auto usual = UsualTimeIfSlow(result.time, newest.KeyBefore(in_newest, result.test), earlier);
      if (usual) test = &tests.emplace_back(SlowTest{result.test, *usual});
    }
    if (test == nullptr) continue;
    RecordSlowTest(result.time, *history.Mark(0), *test);
    if (!IsListed(test->streak)) continue;
    Slowdown slowdown = SlowdownOf(job.name, test->usual, test->streak);
    Slowdown& worst = listed[result.shown()];
    if (slowdown.AddedSeconds() > worst.AddedSeconds()) worst = std::move(slowdown);
  }
  std::ranges::inplace_merge(tests, tests.begin() + static_cast<std::ptrdiff_t>(known), {}, &SlowTest::test);
  for (auto& [id, slowdown] : listed) slower.emplace_back(std::move(slowdown)).test = texts.Get(id);
}

void RecordModelTime(const ModelResult& job, const RunMark& run, ModelTimes& times, std::vector<Slowdown>& slower) {
  const Milliseconds time = ToMilliseconds(job.seconds);
  if (time == kNoTime || job.counts.Ran() == 0) return;
  const auto change = static_cast<double>(std::abs(job.counts.Ran() - times.tests_run));
  // A failure may end early, so a job that takes longer once its tests are mended has only found its true time.
  const bool is_mended = job.counts.Failing() < times.usual_failures && times.streak.times.empty();
  if (change > kShareOfTestsThatMayChange * static_cast<double>(times.tests_run) ||
      (is_mended && times.usual.IsSlow(time))) {
    times.usual = {};
    times.streak = {};
  }
  times.tests_run = job.counts.Ran();
  RecordTime(time, run, times.usual, times.streak);
  if (times.streak.times.empty()) times.usual_failures = job.counts.Failing();
  if (IsListed(times.streak)) slower.push_back(SlowdownOf(job.name, times.usual, times.streak));
}

}  // namespace tcid::analysis
