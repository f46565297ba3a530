#include "analysis/regression.h"

#include <algorithm>
#include <cmath>

#include "analysis/baseline.h"
#include "analysis/mass_failure.h"

namespace tcid::analysis {
namespace {

constexpr int kStreakThatAlwaysCounts = 8;
constexpr int kPassesThatEndAFlakySpell = 5;

// The more flaky tests a CI has, the more often one of them has a long streak by chance. So once tests begin to fail in
// over an eighth of the models in a usual run, the bound falls tenfold with each further 2.5% of them.
double ChanceBound(const TrackRecord& record, const config::Thresholds& thresholds) {
  const double usual_share = record.failing_shares.empty() ? 0 : Median(record.failing_shares, std::identity());
  return thresholds.flaky_streak_chance * std::pow(0.1, std::max(0.0, usual_share - 0.125) / 0.025);
}

// Each GPU mode's job has a machine of its own, so a failure in both modes says as much as a failure in two runs.
// The modes do share the network.
int IndependentFailures(const Streak& test, const ModelRows& rows) {
  int failures = 0;
  for (const TestRow& in_mode : rows.InAllModes(*test.row)) {
    if (&in_mode == test.row || test.cause != Cause::kNetwork) failures += StreakOf(in_mode.outcomes);
  }
  return failures;
}

// Appends to `lasted` whether the break has lasted, once that is known: it has failed `needed` times, or ended before
// that.
void NoteIfSettled(const TrackedBreak& tracked, int needed, bool& is_waiting, std::vector<bool>& lasted) {
  if (!is_waiting || (tracked.failures < needed && !tracked.has_ended)) return;
  lasted.push_back(tracked.failures >= needed);
  is_waiting = false;
}

}  // namespace

void LastingRecord::AddRun(const std::vector<bool>& breaks_lasted) {
  constexpr double kWeightOfEarlierRuns = 0.9;
  if (breaks_lasted.empty()) return;
  const auto count = static_cast<double>(std::count(breaks_lasted.begin(), breaks_lasted.end(), true));
  lasted = kWeightOfEarlierRuns * lasted + count / static_cast<double>(breaks_lasted.size());
  runs = kWeightOfEarlierRuns * runs + 1;
}

bool LastingRecord::MostlyLasts() const {
  constexpr double kRunsGivenInAdvance = 2;  // So that one short failure changes nothing.
  constexpr double kMostly = 2.0 / 3;
  return lasted + kRunsGivenInAdvance >= kMostly * (runs + kRunsGivenInAdvance);
}

RegressionJudge::RegressionJudge(const RunConditions& run, const config::Thresholds& thresholds, TrackRecord& record)
    : run_(run), thresholds_(thresholds), record_(record), chance_bound_(ChanceBound(record, thresholds)) {}

void RegressionJudge::NoteWhatLasted(std::vector<TrackedBreak>& breaks) {
  for (TrackedBreak& tracked : breaks) {
    NoteIfSettled(tracked, 3, tracked.counts_as_first_failure, first_failures_lasted_);
    NoteIfSettled(tracked, 4, tracked.counts_as_second_failure, second_failures_lasted_);
  }
}

void RegressionJudge::UpdateRecord() {
  record_.first_failures.AddRun(first_failures_lasted_);
  record_.second_failures.AddRun(second_failures_lasted_);
  const double share = static_cast<double>(run_.models_beginning_to_fail) / std::max(run_.models, 1);
  Remember(share, thresholds_.intermittent_window_runs, record_.failing_shares);
}

void RegressionJudge::Confirm(const ModelRows& rows, const std::vector<Streak>& streaks,
                              std::vector<TrackedBreak>& breaks) const {
  for (TrackedBreak& tracked : breaks) {
    if (tracked.has_ended) continue;
    if (IsConfirmed(rows, streaks, tracked) && tracked.size() >= thresholds_.regression_tests)
      tracked.is_regression = true;
    if (tracked.is_regression) ++tracked.regression_runs;
  }
}

bool RegressionJudge::IsConfirmed(const ModelRows& rows, const std::vector<Streak>& streaks,
                                  TrackedBreak& tracked) const {
  const auto is_clean = [&](const Streak& test) {
    return rows.RecordInAllModes(*test.row, thresholds_.flaky_record_runs, thresholds_).IsClean();
  };
  std::vector<const Streak*> tests = FailingNow(tracked, streaks);
  std::erase_if(tests, [&](const Streak* test) {
    return IsMachineCause(test->cause) && IndependentFailures(*test, rows) < thresholds_.machine_cause_runs;
  });
  const int clean_tests = tracked.unnamed_errors + CountTests(tests, is_clean);
  const bool is_large = clean_tests >= thresholds_.first_run_tests && !tracked.in_mass_failure;
  if (tracked.failures == 1 && is_large) tracked.counts_as_first_failure = true;
  if (tracked.failures == 2 && clean_tests > 0) tracked.counts_as_second_failure = true;

  if (is_large && record_.first_failures.MostlyLasts()) return true;
  if (tracked.unnamed_errors > 0 && tracked.failures >= 2) return true;
  return std::ranges::any_of(tests, [&](const Streak* test) { return IsStreakLongEnough(*test, rows, tracked); });
}

bool RegressionJudge::IsStreakLongEnough(const Streak& test, const ModelRows& rows, const TrackedBreak& tracked) const {
  const int streak = StreakOf(test.row->outcomes);
  const TestRecord record = rows.RecordInAllModes(*test.row, thresholds_.flaky_record_runs, thresholds_);
  if (streak >= kStreakThatAlwaysCounts) return true;
  if (streak < 2 || std::pow(record.ShortFailureRate(), streak) > chance_bound_) return false;
  if (streak > 2) return true;
  const bool in_outage = IsMachineCause(test.cause) && tracked.in_mass_failure && run_.mass_failure;
  const bool in_flaky_spell = !record.IsClean() && PassesBeforeStreak(test.row->outcomes) < kPassesThatEndAFlakySpell;
  return !in_outage && !in_flaky_spell && (IsSecondFailureEnough() || IndependentFailures(test, rows) >= 2 * streak);
}

// When tests begin to fail all over a run, some fail for the second time by chance.
bool RegressionJudge::IsSecondFailureEnough() const {
  return !AreManyModels(run_.models_beginning_to_fail, run_.models, thresholds_) ||
         record_.second_failures.MostlyLasts();
}

}  // namespace tcid::analysis
