#include "analysis/reruns.h"

#include <algorithm>
#include <cmath>

#include "results/sorted.h"

namespace tcid::analysis {
namespace {

constexpr int kFewestRetriedRuns = 3;
constexpr double kUnlikely = 0.001;

bool PassedOnRetry(const TestResult& result) { return result.flaky && result.outcome == Outcome::kPassed; }

// `earlier` are the results, newest first, before one that passed on a retry.
bool IsRetriedTooOftenForChance(std::vector<TestResult> earlier) {
  std::erase_if(earlier, [](const TestResult& it) { return it.outcome != Outcome::kPassed && !IsFailing(it.outcome); });
  const auto before = std::ranges::find_if_not(earlier, PassedOnRetry);
  const auto in_a_row = static_cast<double>(before - earlier.begin()) + 1;
  const auto clean = std::count_if(before, earlier.end(),
                                   [](const TestResult& it) { return it.outcome == Outcome::kPassed && !it.flaky; });
  if (in_a_row < kFewestRetriedRuns || clean == 0) return false;
  if (std::none_of(before, earlier.end(), PassedOnRetry)) return true;
  // How often its first attempt failed. Laplace's rule keeps a short record from looking better than it is.
  const auto results = static_cast<double>(earlier.end() - before);
  return std::pow((results - static_cast<double>(clean) + 1) / (results + 2), in_a_row) < kUnlikely;
}

// A new process on the same machine has the same network, device and disk, so its failure is no new evidence.
bool OutlastsProcess(Cause cause) {
  return cause == Cause::kNetwork || cause == Cause::kDevice || cause == Cause::kDisk;
}

// Whether it had this cause in one of the last few runs before its present streak, and recovered.
bool HasJustRecoveredFrom(Signature cause, const TestRow& row, int newest_run, CauseNamer& namer) {
  constexpr std::size_t kRunsLookedAt = 5;
  const std::size_t end = row.outcomes.rfind(kPass) + 1;
  for (std::size_t index = end - std::min(end, kRunsLookedAt); index < end; ++index) {
    const int run = newest_run - static_cast<int>(row.outcomes.size() - 1 - index);
    if (row.outcomes[index] == kFail && namer.Of(row.MessageIn(run)).signature == cause) return true;
  }
  return false;
}

}  // namespace

std::optional<ModelResult> WithHiddenFailures(const ModelResult& job, TextId model, const TestHistory& history,
                                              const std::vector<Streak>& streaks) {
  std::optional<ModelResult> changed;
  for (std::size_t index = 0; index < job.results.size() && job.flaky > 0; ++index) {
    const TestKey test = job.results[index].test;
    if (!PassedOnRetry(job.results[index]) || job.results[index].is_module) continue;
    const Streak* streak = FindSorted(streaks, test, &Streak::test);
    const bool goes_on = streak != nullptr && streak->passes_alone;
    if (!goes_on && !IsRetriedTooOftenForChance(history.ResultsOf(model, test))) continue;
    if (!changed) changed = job;
    TestResult& result = changed->results[index];
    std::tie(result.outcome, result.flaky, result.passes_alone) = std::tuple(Outcome::kFailed, false, true);
    const auto count_as_failed = [](Counts& counts) {
      counts.Add(Status::kPassed, -1);
      counts.Add(Status::kFailed, 1);
    };
    count_as_failed(changed->counts);
    if (test.mode != GpuMode::kUnknown) count_as_failed(changed->by_mode[test.mode]);
    --changed->flaky;
  }
  return changed;
}

void NoteReruns(const ModelRows& rows, CauseNamer& namer, Streak& streak) {
  const TestResult& failure = *streak.failure;
  if (failure.passes_alone) {
    streak.passes_alone = true;
    streak.failed_reruns = 0;
  }
  if (failure.failed_reruns == 0) return;
  streak.passes_alone = false;
  // Flakes come in bursts, which outlast a few re-runs.
  const Signature cause = streak.causes.back().key.cause;
  if (streak.is_flaky || OutlastsProcess(streak.cause) ||
      HasJustRecoveredFrom(cause, *streak.row, rows.newest_run, namer))
    return;
  streak.failed_reruns = std::max<int>(streak.failed_reruns, failure.failed_reruns);
}

}  // namespace tcid::analysis
