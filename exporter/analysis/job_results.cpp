#include "analysis/job_results.h"

#include <algorithm>
#include <map>

#include "analysis/renamed_tests.h"
#include "results/sorted.h"

namespace tcid::analysis {
namespace {

const TestResult* FindInJob(const ModelResult& job, TestKey test) {
  return FindSorted(job.results, test, &TestResult::test);
}

// A collated report that was written before the job ended has far fewer passes than the results file counts.
bool NamesPasses(const ModelResult& job, GpuMode mode) {
  if (!job.detailed_modes.contains(mode)) return false;
  return mode == GpuMode::kUnknown || 4 * job.by_mode[mode].Of(Status::kPassed) >= job.counts.Of(Status::kPassed);
}

Outcome OutcomeOfUnnamedTests(const Observation& seen, GpuMode mode) {
  const ModelResult& job = seen.job;
  const bool ran = mode == GpuMode::kUnknown || job.by_mode[mode][Status::kFailed].has_value();
  if (!seen.complete || seen.run_has_gaps || !ran) return Outcome::kNoResult;
  if (NamesPasses(job, mode)) return Outcome::kNotRun;
  // A failure may have become an error, which these files do not name. Or they count failures without naming them.
  const bool may_hide_failures =
      seen.has_error_jump || (job.counts.Of(Status::kFailed) > 0 && job.CountNamedFailures() == 0);
  return may_hide_failures ? Outcome::kNoResult : Outcome::kNotFailed;
}

// Whether each is failing.
using TestsOfMode = std::map<TestKey, bool>;

class RenameFinder {
 public:
  RenameFinder(const Observation& seen, const TestHistory& history, text::Texts& texts)
      : seen_(seen), history_(history), texts_(texts) {}

  std::vector<Rename> Find(const std::vector<Streak>& streaks) && {
    const RunResults* before = LastRunWithResults();
    const ModelRows& rows = history_.Of(seen_.model_before);
    if (before == nullptr && streaks.empty()) return {};
    const RunResults::Model* model = before == nullptr ? nullptr : &before->FindModel(seen_.model_before);
    for (const TestResult& result : seen_.job.results) {
      if (before != nullptr && IsNamed(before->Find(*model, result.test).outcome)) continue;
      if (rows.Find(result.test) != nullptr || std::ranges::binary_search(streaks, result.test, {}, &Streak::test))
        continue;
      came_[result.test.mode].emplace(result.test, IsFailing(result.outcome));
    }
    if (came_.empty()) return {};

    const auto note_if_gone = [this](TestKey test, bool is_failing) {
      if (FindInJob(seen_.job, test) == nullptr) gone_[test.mode].emplace(test, is_failing);
    };
    for (const Streak& streak : streaks) note_if_gone(streak.test, true);
    for (const TestRow& row : rows.rows) note_if_gone(row.test, false);
    if (before != nullptr) before->ForEach(*model, [&](const TestResult& it) { note_if_gone(it.test, false); });
    for (const auto& [mode, gone] : gone_) Match(gone, came_[mode]);
    return std::move(renames_);
  }

 private:
  const RunResults* LastRunWithResults() const {
    for (std::size_t age = 0; age < history_.size(); ++age) {
      const RunResults::Model& model = history_.Results(age).FindModel(seen_.model_before);
      if (model.ranges > 0 || model.OutcomeOfUnnamedTests() == Outcome::kNotFailed) return &history_.Results(age);
    }
    return nullptr;
  }

  // Names that are new get their ids in the order of their report.
  std::vector<TestToMatch> ToMatch(const TestsOfMode& tests) const {
    std::vector<TestToMatch> all;
    for (const auto& [test, is_failing] : tests) all.push_back({texts_.Get(ShownId{test.name, test.cell}), is_failing});
    return all;
  }

  void Match(const TestsOfMode& gone, const TestsOfMode& came) {
    if (came.empty()) return;
    const std::vector<std::pair<TestKey, bool>> gone_in_order(gone.begin(), gone.end());
    auto test = came.begin();
    for (const std::optional<std::size_t> before : ChooseRenames(ToMatch(gone), ToMatch(came), seen_.ids)) {
      if (before) renames_.push_back({test->first, gone_in_order[*before].first});
      ++test;
    }
  }

  const Observation& seen_;
  const TestHistory& history_;
  text::Texts& texts_;
  std::map<GpuMode, TestsOfMode> came_;
  std::map<GpuMode, TestsOfMode> gone_;
  std::vector<Rename> renames_;
};

// Where only failures are named, a failing test that is no longer among them has mostly passed. This gives the
// exceptions.
std::optional<Outcome> OutcomeOfAbsentFailure(const Streak& streak, const Observation& seen, const TestHistory& history,
                                              text::Texts& texts) {
  // Another test may be the one that fails under the id that both are cut to.
  const std::string id = texts.Get(streak.test.name);
  const std::optional<TextId> cut = CutId(id) == id ? std::nullopt : texts.FindName(CutId(id));
  if (cut && FindInJob(seen.job, {*cut, streak.test.cell, streak.test.mode}) != nullptr) return Outcome::kNoResult;

  // A failure that goes away just when many tests turn into skips has most likely been skipped too.
  const TestRow* row = history.Of(seen.model_before).Find(streak.test);
  if (row == nullptr || row->fails_as != FailsAs::kFailure) return std::nullopt;
  const bool in_skip_jump = seen.skip_jump_runs == 1 || (seen.skip_jump_runs > 1 && LastSeen(row->outcomes) == kNotRun);
  return in_skip_jump ? std::optional(Outcome::kNotRun) : std::nullopt;
}

}  // namespace

void AddJobResults(const Observation& seen, const TestHistory& history, const std::vector<Streak>& streaks,
                   text::Texts& texts, RunResults& results) {
  UnnamedOutcomes unnamed{};
  for (std::size_t mode = 0; mode < unnamed.size(); ++mode) {
    unnamed.at(mode) = OutcomeOfUnnamedTests(seen, static_cast<GpuMode>(mode));
  }
  std::vector<Rename> renames = RenameFinder(seen, history, texts).Find(streaks);
  std::vector<TestResult> own = seen.job.results;
  if (seen.is_retried_mass_failure) {
    for (TestResult& result : own) result.in_mass_failure = result.flaky;
  }
  for (const Streak& streak : streaks) {
    if (unnamed.at(static_cast<std::size_t>(streak.test.mode)) != Outcome::kNotFailed) continue;
    if (FindInJob(seen.job, streak.test) != nullptr || std::ranges::count(renames, streak.test, &Rename::before) > 0)
      continue;
    if (const auto outcome = OutcomeOfAbsentFailure(streak, seen, history, texts)) {
      own.push_back({.test = streak.test, .outcome = *outcome});
    }
  }
  results.AddModel(seen.model, unnamed, std::move(own), std::move(renames),
                   seen.model_before == seen.model ? TextId::kEmpty : seen.model_before);
}

}  // namespace tcid::analysis
