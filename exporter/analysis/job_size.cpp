#include "analysis/job_size.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/baseline.h"

namespace tcid::analysis {
namespace {

// Nothing ran: there are no results, or only modules that could not be collected.
bool IsEmptyJob(const ModelResult& job) {
  const bool only_errors = job.counts.Total() == job.counts.Of(Status::kError);
  const auto passes_or_is_module = [](const TestResult& it) { return !IsFailing(it.outcome) || it.is_module; };
  return job.counts.Total() == 0 ||
         (only_errors && job.CountNamedFailures() > 0 && std::ranges::all_of(job.results, passes_or_is_module));
}

bool IsShortOfPast(const Counts& counts, const std::vector<Counts>& normal, const config::Thresholds& thresholds) {
  const auto larger =
      std::ranges::count_if(normal, [&](const Counts& past) { return IsShortOf(counts, past, thresholds); });
  return 2 * larger > std::ssize(normal);
}

std::vector<Counts> ThoseThatCount(Status status, std::vector<Counts> jobs) {
  std::erase_if(jobs, [status](const Counts& job) { return !job[status]; });
  return jobs;
}

// New tests that are skipped are no jump: as many must have stopped running as have become skips.
int TurnedIntoSkips(const Counts& counts, const std::vector<Counts>& baseline, const config::Thresholds& thresholds) {
  if (counts.Of(Status::kSkipped) < thresholds.skip_jump_tests) return 0;
  const std::vector<Counts> normal = ThoseThatCount(Status::kSkipped, baseline);
  if (normal.empty()) return 0;
  const double more_skips =
      Median(normal, [&](const Counts& past) { return counts.Of(Status::kSkipped) - past.Of(Status::kSkipped); });
  const double fewer_runs = Median(normal, [&](const Counts& past) { return past.Ran() - counts.Ran(); });
  const double turned = std::min(more_skips, fewer_runs);
  const double least =
      std::max<double>(thresholds.skip_jump_tests, thresholds.skip_jump_share * static_cast<double>(counts.Total()));
  return turned >= least ? static_cast<int>(std::lround(turned)) : 0;
}

// The results file counts errors without their names, and once in each GPU mode.
int TurnedIntoErrors(const ModelResult& job, const std::vector<Counts>& baseline,
                     const config::Thresholds& thresholds) {
  if (!job.detailed_modes.empty()) return 0;
  const std::vector<Counts> normal = ThoseThatCount(Status::kError, baseline);
  if (normal.empty()) return 0;
  const double more =
      Median(normal, [&](const Counts& past) { return job.counts.Of(Status::kError) - past.Of(Status::kError); });
  const bool in_both_modes = job.by_mode.single[Status::kFailed] && job.by_mode.multi[Status::kFailed];
  const auto tests = static_cast<int>(more / (in_both_modes ? 2 : 1));
  return tests >= thresholds.regression_tests ? tests : 0;
}

Incomplete JudgeCompleteness(const ModelResult* job, const config::Thresholds& thresholds, SizeHistory& history) {
  history.missing_runs = job == nullptr ? history.missing_runs + 1 : 0;
  if (job == nullptr) return Incomplete::kMissing;
  if (job->ending == JobEnding::kMalformed) return Incomplete::kMalformed;
  if (job->ending == JobEnding::kCrashed) return Incomplete::kCrashed;
  history.empty_runs = IsEmptyJob(*job) ? history.empty_runs + 1 : 0;
  if (history.empty_runs > 0) return Incomplete::kEmpty;
  history.short_runs = IsShortOfPast(job->counts, history.normal, thresholds) ? history.short_runs + 1 : 0;
  return history.short_runs > 0 && history.short_runs <= thresholds.hold_runs ? Incomplete::kShort : Incomplete::kNo;
}

void JudgeJumps(const ModelResult& job, int run, Time time, const config::Thresholds& thresholds,
                SizeHistory& history) {
  history.skip_jump_tests = TurnedIntoSkips(job.counts, history.normal, thresholds);
  history.skip_jump_runs = history.skip_jump_tests > 0 ? history.skip_jump_runs + 1 : 0;
  if (history.skip_jump_runs == 1) history.skip_jump_since = time;

  ErrorJump& errors = history.errors;
  if (errors.runs == 0) errors = {.first_run = run};
  errors.tests = TurnedIntoErrors(job, history.normal, thresholds);
  errors.runs = errors.tests > 0 ? errors.runs + 1 : 0;
  if (errors.runs == 1) errors.last_good = history.last_run;

  if (std::max({history.short_runs, history.skip_jump_runs, errors.runs}) > thresholds.hold_runs) {
    // It has been reported for long enough, and is the new normal.
    history.normal.clear();
    history.short_runs = history.skip_jump_runs = history.skip_jump_tests = 0;
    errors = {};
  }
  if (history.skip_jump_runs == 0 && errors.runs == 0) Remember(job.counts, thresholds.baseline_runs, history.normal);
}

}  // namespace

bool IsShortOf(const Counts& counts, const Counts& other, const config::Thresholds& thresholds) {
  // Old files do not count skips.
  const bool with_skips = counts[Status::kSkipped] && other[Status::kSkipped];
  const std::int64_t expected = with_skips ? other.Total() : other.Ran();
  const std::int64_t lacking = expected - (with_skips ? counts.Total() : counts.Ran());
  return lacking >= thresholds.short_tests &&
         static_cast<double>(lacking) > thresholds.short_share * static_cast<double>(expected);
}

void JudgeSize(const ModelResult* job, int run, const SharedMark& mark, const config::Thresholds& thresholds,
               SizeHistory& history) {
  const Incomplete incomplete = JudgeCompleteness(job, thresholds, history);
  if (std::exchange(history.incomplete, incomplete) != incomplete) history.incomplete_since = mark->time;
  if (incomplete != Incomplete::kNo) return;

  const std::optional<Counts>& last = history.last;
  if (!last || IsShortOf(job->counts, *last, thresholds) || IsShortOf(*last, job->counts, thresholds)) {
    history.steady = {.since = mark->time, .before = last};
  }
  ++history.steady.runs;
  JudgeJumps(*job, run, mark->time, thresholds, history);
  history.last = job->counts;
  history.last_run = mark;
}

}  // namespace tcid::analysis
