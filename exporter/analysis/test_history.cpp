#include "analysis/test_history.h"

#include <algorithm>
#include <map>

#include "results/sorted.h"

namespace tcid::analysis {
namespace {

Outcome UnnamedOutcome(const RunResults::Model& model, TestKey test) {
  return model.unnamed.at(static_cast<std::size_t>(test.mode));
}

// A row begins where the test does.
void DropLeadingGap(std::string& outcomes) {
  const auto first = std::ranges::find_if(outcomes, [](char it) { return it == kPass || IsFailure(it); });
  if (first != outcomes.begin()) outcomes.erase(outcomes.begin(), first);
}

bool HasNothingToTell(const TestRow& row) {
  return row.flaky_runs.empty() && row.outcomes.find(kFail) == std::string::npos &&
         row.outcomes.find(kMassFail) == std::string::npos;
}

bool IsFlake(const TestResult& result) { return result.flaky && !result.in_mass_failure; }

// Takes one test's results, newest first. The retries that lead up to a result which passes alone were failures too.
class RetryReader {
 public:
  void Correct(TestResult& result) {
    if (is_hidden_ && result.flaky && result.outcome == Outcome::kPassed) {
      result = {.test = result.test, .suffix = result.suffix, .outcome = Outcome::kFailed};
    } else if (result.outcome == Outcome::kPassed || IsFailing(result.outcome)) {
      is_hidden_ = result.passes_alone;
    }
  }

 private:
  bool is_hidden_ = false;
};

struct ModelInRun {
  const RunResults* results;
  const RunResults::Model* model;
};

// A row without outcomes for each test that has failed or been flaky, under its newest key.
std::vector<TestRow> BlankRows(std::span<const ModelInRun> runs) {
  std::vector<TestRow> rows;
  int run = 0;
  for (const auto& [results, model] : runs) {
    ++run;
    FollowRenames(results->RenamesOf(*model), rows);
    const auto known = std::ssize(rows);
    results->ForEachFailureOrFlake(*model, [&](const TestResult& result) {
      const auto row = std::ranges::lower_bound(rows.begin(), rows.begin() + known, result.test, {}, &TestRow::test);
      if (row == rows.begin() + known || row->test != result.test) {
        rows.emplace_back(TestRow{result.test, result.suffix, FailsAsIn(result)}).NoteMessage(run, result.message);
        return;
      }
      if (IsFailing(result.outcome)) row->fails_as = FailsAsIn(result);
      row->NoteMessage(run, result.message);
    });
    std::ranges::sort(rows.begin() + known, rows.end(), {}, &TestRow::test);
    std::ranges::inplace_merge(rows, rows.begin() + known, {}, &TestRow::test);
  }
  return rows;
}

// Each row starts as if no run named its test. Only what the runs do name is then looked at.
std::vector<TestRow> ReadRows(std::span<const ModelInRun> runs) {
  std::vector<TestRow> rows = BlankRows(runs);
  std::map<std::pair<GpuMode, FailsAs>, std::string> never_named;
  std::vector<std::pair<TestKey, TestRow*>> by_key;  // With the keys that they have in the run that is being read.
  for (TestRow& row : rows) {
    std::string& outcomes = never_named[{row.test.mode, row.fails_as}];
    for (const ModelInRun& run : runs.subspan(outcomes.size())) {
      const Outcome unnamed = UnnamedOutcome(*run.model, row.test);
      outcomes += LetterOf({.outcome = unnamed}, unnamed, row.fails_as);
    }
    row.outcomes = outcomes;
    by_key.emplace_back(row.test, &row);
  }
  std::vector<bool> has_newest_suffix(rows.size());
  std::vector<RetryReader> retries(rows.size());
  for (std::size_t index = runs.size(); index-- > 0 && !rows.empty();) {
    const RunResults& results = *runs[index].results;
    const RunResults::Model& model = *runs[index].model;
    for (const RunResults::Range& range : results.RangesOf(model)) {
      auto entry = std::ranges::lower_bound(by_key, range.first, {}, &std::pair<TestKey, TestRow*>::first);
      for (; entry != by_key.end() && NumberOf(entry->first.name) - NumberOf(range.first.name) < range.size; ++entry) {
        const auto [test, row] = *entry;
        if (test.cell != range.first.cell || test.mode != range.first.mode) continue;
        TestResult result = results.ResultAt(range, NumberOf(test.name) - NumberOf(range.first.name));
        retries[row - rows.data()].Correct(result);
        row->outcomes[index] = LetterOf(result, UnnamedOutcome(model, test), row->fails_as);
        if (IsFlake(result)) row->flaky_runs.insert(row->flaky_runs.begin(), static_cast<int>(index) + 1);
        if (!IsNamed(result.outcome) || has_newest_suffix[row - rows.data()]) continue;
        row->suffix = result.suffix;
        has_newest_suffix[row - rows.data()] = true;
      }
    }
    if (model.renames == 0) continue;
    for (auto& [test, row] : by_key) test = results.KeyBefore(model, test);
    std::ranges::sort(by_key);
  }
  for (TestRow& row : rows) DropLeadingGap(row.outcomes);
  std::erase_if(rows, HasNothingToTell);
  return rows;
}

}  // namespace

const TestRow* ModelRows::Find(TestKey test) const { return FindSorted(rows, test, &TestRow::test); }

std::span<const TestRow> ModelRows::InAllModes(const TestRow& row) const {
  auto begin = rows.begin() + (&row - rows.data());
  auto end = begin + 1;
  while (begin != rows.begin() && (begin - 1)->test.IsSameInAnyMode(row.test)) --begin;
  while (end != rows.end() && end->test.IsSameInAnyMode(row.test)) ++end;
  return {begin, end};
}

TextId TestRow::MessageIn(int run) const {
  const auto after = std::ranges::upper_bound(messages, run, {}, &std::pair<int, TextId>::first);
  return after == messages.begin() ? TextId::kEmpty : std::prev(after)->second;
}

template <typename Visit>
void TestHistory::ForEachResult(TextId model, TestKey test, const Visit& visit) const {
  for (std::size_t age = 0; age < runs_.size(); ++age) {
    const RunResults& results = runs_[age].results;
    const RunResults::Model& in_run = results.FollowModelBack(model);
    visit(age, results.Find(in_run, test), UnnamedOutcome(in_run, test));
    if (in_run.renames > 0) test = results.KeyBefore(in_run, test);
  }
}

std::vector<TestResult> TestHistory::ResultsOf(TextId model, TestKey test) const {
  std::vector<TestResult> results;
  ForEachResult(model, test, [&results](std::size_t, const TestResult& result, Outcome) { results.push_back(result); });
  return results;
}

std::vector<TestResult> TestHistory::ResultsInAllModes(TextId model, TestKey test) const {
  std::vector<TestResult> merged;
  TextId name = model;
  for (const PastResults& run : runs_)
    merged.push_back({.outcome = run.results.FollowModelBack(name).OutcomeOfUnnamedTests()});
  std::ranges::reverse(merged);
  for (const GpuMode mode : {GpuMode::kUnknown, GpuMode::kSingle, GpuMode::kMulti}) {
    ForEachResult(model, {test.name, test.cell, mode}, [&merged](std::size_t age, const TestResult& result, Outcome) {
      if (IsNamed(result.outcome)) merged[merged.size() - 1 - age].Merge(result);
    });
  }
  return merged;
}

TestRow TestHistory::ReadRow(TextId model, const TestResult& newest, FailsAs fails_as) const {
  TestRow row{newest.test, newest.suffix, fails_as, std::string(runs_.size(), kUnseen)};
  RetryReader retries;
  ForEachResult(model, newest.test, [&](std::size_t age, TestResult result, Outcome unnamed) {
    retries.Correct(result);
    row.outcomes[runs_.size() - 1 - age] = LetterOf(result, unnamed, fails_as);
    if (IsFlake(result)) row.flaky_runs.insert(row.flaky_runs.begin(), added_ - static_cast<int>(age));
  });
  DropLeadingGap(row.outcomes);
  return row;
}

// Adding one letter gives what reading the whole row again would.
void TestHistory::ExtendRows(TextId model, ModelRows& of_model) {
  const RunResults& results = runs_.front().results;
  const RunResults::Model& in_run = results.FindModel(model);
  std::vector<TestRow>& rows = of_model.rows;
  of_model.newest_run = added_;
  FollowRenames(results.RenamesOf(in_run), rows);
  for (TestRow& row : rows) {
    const TestResult result = results.Find(in_run, row.test);
    if (IsFailing(result.outcome) && (FailsAsIn(result) != row.fails_as || result.passes_alone)) {
      TestRow again = ReadRow(model, result, FailsAsIn(result));
      again.messages = std::move(row.messages);
      row = std::move(again);
      continue;
    }
    if (IsNamed(result.outcome)) row.suffix = result.suffix;
    row.outcomes += LetterOf(result, UnnamedOutcome(in_run, row.test), row.fails_as);
    if (std::ssize(row.outcomes) > length_) {
      row.outcomes.front() = kUnseen;
      DropLeadingGap(row.outcomes);
    }
    if (IsFlake(result)) row.flaky_runs.push_back(added_);
    if (!row.flaky_runs.empty() && added_ - row.flaky_runs.front() >= length_)
      row.flaky_runs.erase(row.flaky_runs.begin());
  }

  std::vector<TestRow> added;
  results.ForEachFailureOrFlake(in_run, [&](const TestResult& result) {
    const TestRow* known = of_model.Find(result.test);
    TestRow& row =
        known == nullptr ? added.emplace_back(ReadRow(model, result, FailsAsIn(result))) : rows[known - rows.data()];
    row.NoteMessage(added_, result.message);
    if (row.messages.size() > 1 && added_ - row.messages[1].first >= length_) row.messages.erase(row.messages.begin());
  });
  std::erase_if(rows, HasNothingToTell);
  std::erase_if(added, HasNothingToTell);
  if (added.empty()) return;
  if (rows.size() < added.size()) rows.swap(added);
  rows.insert(rows.end(), std::move_iterator(added.begin()), std::move_iterator(added.end()));
  std::ranges::sort(rows, {}, &TestRow::test);
}

void TestHistory::Add(SharedMark run, RunResults results) {
  ++added_;
  runs_.push_front({std::move(run), std::move(results)});
  if (std::ssize(runs_) > length_) runs_.pop_back();
  if (runs_.size() > kRunsWithTimes) runs_[kRunsWithTimes].results.SetTimes({});
  for (const RunResults::Model& model : runs_.front().results.models()) {
    if (only_model_ && model.name != only_model_) continue;
    ModelRows& rows = models_[model.name];
    if (model.name_before != TextId::kEmpty) rows = Of(model.name_before);
  }
  for (auto& [model, of_model] : models_) ExtendRows(model, of_model);
  std::erase_if(models_, [this](const auto& it) {
    return it.second.rows.empty() && runs_.front().results.FindModel(it.first).name != it.first;
  });
}

void TestHistory::Fill(std::vector<PastResults> runs) {
  added_ = static_cast<int>(runs.size());
  runs_.assign(std::move_iterator(runs.rbegin()), std::move_iterator(runs.rend()));
  for (const PastResults& run : runs_) {
    for (const RunResults::Model& model : run.results.models()) {
      if (!only_model_ || model.name == only_model_) models_.try_emplace(model.name);
    }
  }
  for (auto& [model, of_model] : models_) {
    std::vector<ModelInRun> oldest_first;
    TextId name = model;
    for (const PastResults& run : runs_) oldest_first.push_back({&run.results, &run.results.FollowModelBack(name)});
    std::ranges::reverse(oldest_first);
    of_model = {ReadRows(oldest_first), added_};
  }
}

void TestHistory::MarkMassFailure(TextId model, TestKey test) {
  RunResults& results = runs_.front().results;
  results.MarkMassFailure(results.FindModel(model), test);
  std::ranges::lower_bound(models_.at(model).rows, test, {}, &TestRow::test)->outcomes.back() = kMassFail;
}

void TestHistory::Clear() {
  runs_.clear();
  models_.clear();
}

const ModelRows& TestHistory::Of(TextId model) const {
  static const ModelRows kNone;
  const auto found = models_.find(model);
  return found == models_.end() ? kNone : found->second;
}

}  // namespace tcid::analysis
