#include "analysis/streaks.h"

#include <algorithm>
#include <map>
#include <set>

namespace tcid::analysis {
namespace {

// The store knows a streak by its test, so a rename ends one row and begins another, with the same start.
void RenameStreaks(TextId model, std::span<const Rename> renames, std::vector<Streak>& streaks, RowChanges& changes) {
  const auto for_each_renamed = [&](TestKey Rename::*key, const auto& visit) {
    std::set<TestKey> keys;
    for (const Rename& rename : renames) keys.insert(rename.*key);
    for (Streak& streak : streaks) {
      if (streak.model != model || keys.contains(streak.test)) visit(streak);
    }
  };
  for_each_renamed(&Rename::before, [&](Streak& streak) { changes.ended_streaks.push_back(streak); });
  FollowRenames(renames, streaks);
  for_each_renamed(&Rename::now, [&](Streak& streak) {
    streak.model = model;
    changes.new_streaks.push_back(streak);
  });
}

// What became of a test that had a streak, if that is news in this run.
std::optional<Resolution> ResolutionOf(const TestRow& row, const RunResults& results, TextId model) {
  const std::string_view before = std::string_view(row.outcomes).substr(0, row.outcomes.size() - 1);
  if (row.outcomes.back() == kNotRun && LastSeen(before) != kNotRun) return Resolution::kNotRun;
  if (row.outcomes.back() != kPass) return std::nullopt;
  const bool is_unnamed = results.Find(results.FindModel(model), row.test).outcome == Outcome::kNotFailed;
  return is_unnamed ? Resolution::kUnknown : Resolution::kPassed;
}

// Whether the last run that can tell did not run the test. If none can, its failure may be of any age.
bool IsNewTest(const TestHistory& history, TextId model, TestKey test) {
  const std::vector<TestResult> results = history.ResultsOf(model, test);
  const auto last = std::find_if(results.begin() + 1, results.end(),
                                 [](const TestResult& it) { return it.outcome != Outcome::kNoResult; });
  return last != results.end() && (last->outcome == Outcome::kNotRun || last->outcome == Outcome::kSkipped);
}

Streak BeginStreak(const TestResult& failure, const Observation& seen, const TestHistory& history) {
  const TestRow& row = *history.Of(seen.model).Find(failure.test);
  Streak streak{{.first_bad = seen.mark, .model = seen.model, .test = row.test}};
  if (const std::size_t pass = row.outcomes.rfind(kPass); pass != std::string::npos) {
    streak.last_good = history.Mark(row.outcomes.size() - 1 - pass);
    if (failure.passes_alone)  // Retries have hidden its first failures until now.
      streak.first_bad = history.Mark(row.outcomes.size() - 1 - row.outcomes.find(kFail, pass));
  } else {
    streak.new_test = IsNewTest(history, seen.model, row.test);
  }
  streak.row = &row;
  return streak;
}

bool PassesInOtherMode(TestKey test, TextId model, const TestHistory& history) {
  if (test.mode == GpuMode::kUnknown) return false;
  test.mode = test.mode == GpuMode::kSingle ? GpuMode::kMulti : GpuMode::kSingle;
  const RunResults& results = history.Results(0);
  const Outcome outcome = results.Find(results.FindModel(model), test).outcome;
  return outcome == Outcome::kPassed || outcome == Outcome::kNotFailed;
}

// Only a single GPU is bisected. That says nothing of a multi-GPU failure that is older. Returns whether there is news.
bool NoteVerdict(const Observation& seen, text::Texts& texts, Streak& streak) {
  if (seen.job.verdicts.empty() || (streak.test.mode == GpuMode::kMulti && streak.first_bad != seen.mark)) return false;
  const auto found =
      seen.job.verdicts.find(seen.ids == TestIdForm::kWhole ? texts.Get(streak.failure->shown())
                                                            : std::string(CutId(texts.Get(streak.test.name))));
  if (found == seen.job.verdicts.end() || (streak.verdict && !found->second.SaysMoreThan(*streak.verdict)))
    return false;
  streak.verdict = std::make_shared<const Verdict>(found->second);
  return true;
}

}  // namespace

std::vector<NoLongerFailing> UpdateStreaks(const Observation& seen, const TestHistory& history, text::Texts& texts,
                                           std::vector<Streak>& streaks, RowChanges& changes) {
  const RunResults& results = history.Results(0);
  const ModelRows& rows = history.Of(seen.model);
  RenameStreaks(seen.model, results.RenamesOf(results.FindModel(seen.model)), streaks, changes);

  std::map<std::string, Resolution> resolved;
  for (Streak& streak : streaks) {
    streak.failure = nullptr;
    streak.row = rows.Find(streak.test);
    if (streak.row == nullptr || std::ranges::any_of(rows.InAllModes(*streak.row), &TestRow::FailsNow)) continue;
    if (const auto news = ResolutionOf(*streak.row, results, seen.model))
      resolved.emplace(texts.Get(streak.row->shown()), *news);
  }
  std::erase_if(streaks, [&changes](const Streak& streak) {
    const bool has_ended = streak.row == nullptr || !HasStreak(streak.row->outcomes);
    if (has_ended) changes.ended_streaks.push_back(streak);
    return has_ended;
  });

  const std::size_t open = streaks.size();
  streaks.reserve(static_cast<std::size_t>(seen.job.CountNamedFailures()));
  std::size_t next = 0;  // Both lists are sorted.
  for (const TestResult& result : seen.job.results) {
    if (!IsFailing(result.outcome)) continue;
    while (next < open && streaks[next].test < result.test) ++next;
    const bool is_open = next < open && streaks[next].test == result.test;
    (is_open ? streaks[next] : streaks.emplace_back(BeginStreak(result, seen, history))).failure = &result;
  }
  std::ranges::inplace_merge(streaks, streaks.begin() + static_cast<std::ptrdiff_t>(open), {}, &Streak::test);
  for (Streak& streak : streaks) {
    if (streak.failure == nullptr) continue;
    const bool is_new = streak.causes.empty();
    if (NoteVerdict(seen, texts, streak) || is_new) changes.new_streaks.push_back(streak);
    streak.passed_in_other_mode |= PassesInOtherMode(streak.test, seen.model, history);
  }
  std::vector<NoLongerFailing> gone;
  for (const auto& [test, resolution] : resolved) gone.push_back({test, resolution});
  return gone;
}

}  // namespace tcid::analysis
