#include "analysis/test_history.h"

#include <algorithm>

namespace tcid::analysis {
namespace {

Outcome UnnamedOutcome(const RunResults::Model& model, TestKey test) {
  return model.unnamed.at(static_cast<std::size_t>(test.mode));
}

// A row begins where the test does.
void DropLeadingGap(std::string& outcomes) {
  const auto first = std::ranges::find_if(outcomes, [](char it) { return it == kPass || IsFailure(it); });
  outcomes.erase(outcomes.begin(), first);
}

bool HasNothingToTell(const TestRow& row) {
  return row.flaky_runs.empty() && row.outcomes.find(kFail) == std::string::npos &&
         row.outcomes.find(kMassFail) == std::string::npos;
}

}  // namespace

const TestRow* ModelRows::Find(TestKey test) const {
  const auto found = std::ranges::lower_bound(rows, test, {}, &TestRow::test);
  return found != rows.end() && found->test == test ? &*found : nullptr;
}

std::span<const TestRow> ModelRows::InAllModes(const TestRow& row) const {
  auto begin = rows.begin() + (&row - rows.data());
  auto end = begin + 1;
  while (begin != rows.begin() && (begin - 1)->test.IsSameInAnyMode(row.test)) --begin;
  while (end != rows.end() && end->test.IsSameInAnyMode(row.test)) ++end;
  return {begin, end};
}

TestRecord ModelRows::RecordInAllModes(const TestRow& row, int runs, const config::Thresholds& thresholds) const {
  TestRecord sum;
  for (const TestRow& in_mode : InAllModes(row)) {
    const TestRecord record = RecordOf(in_mode.outcomes, runs, thresholds);
    sum.results += record.results;
    sum.short_failures += record.short_failures;
  }
  return sum;
}

template <typename Visit>
void TestHistory::ForEachResult(TextId model, TestKey test, const Visit& visit) const {
  for (std::size_t age = 0; age < runs_.size(); ++age) {
    const RunResults& results = runs_[age].results;
    const RunResults::Model& in_run = results.FindModel(model);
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
  for (auto run = runs_.rbegin(); run != runs_.rend(); ++run) {
    merged.push_back({.outcome = run->results.FindModel(model).OutcomeOfUnnamedTests()});
  }
  for (const GpuMode mode : {GpuMode::kUnknown, GpuMode::kSingle, GpuMode::kMulti}) {
    ForEachResult(model, {test.name, test.cell, mode}, [&merged](std::size_t age, const TestResult& result, Outcome) {
      if (IsNamed(result.outcome)) merged[merged.size() - 1 - age].Merge(result);
    });
  }
  return merged;
}

TestRow TestHistory::ReadRow(TextId model, const TestResult& newest, FailsAs fails_as) const {
  TestRow row{newest.test, newest.suffix, fails_as, std::string(runs_.size(), kUnseen)};
  ForEachResult(model, newest.test, [&](std::size_t age, const TestResult& result, Outcome unnamed) {
    row.outcomes[runs_.size() - 1 - age] = LetterOf(result, unnamed, fails_as);
    if (result.flaky) row.flaky_runs.insert(row.flaky_runs.begin(), added_ - static_cast<int>(age));
  });
  DropLeadingGap(row.outcomes);
  return row;
}

// Adding one letter gives what reading the whole row again would.
void TestHistory::ExtendRows(TextId model, ModelRows& of_model) {
  const RunResults& results = runs_.front().results;
  const RunResults::Model& in_run = results.FindModel(model);
  std::vector<TestRow>& rows = of_model.rows;
  FollowRenames(results.RenamesOf(in_run), rows);
  for (TestRow& row : rows) {
    const TestResult result = results.Find(in_run, row.test);
    if (IsFailing(result.outcome) && FailsAsIn(result) != row.fails_as) {
      row = ReadRow(model, result, FailsAsIn(result));
      continue;
    }
    if (IsNamed(result.outcome)) row.suffix = result.suffix;
    row.outcomes += LetterOf(result, UnnamedOutcome(in_run, row.test), row.fails_as);
    if (std::ssize(row.outcomes) > length_) {
      row.outcomes.front() = kUnseen;
      DropLeadingGap(row.outcomes);
    }
    if (result.flaky) row.flaky_runs.push_back(added_);
    if (!row.flaky_runs.empty() && added_ - row.flaky_runs.front() >= length_)
      row.flaky_runs.erase(row.flaky_runs.begin());
  }

  std::vector<TestRow> added;
  results.ForEachFailureOrFlake(in_run, [&](const TestResult& result) {
    if (of_model.Find(result.test) == nullptr) added.push_back(ReadRow(model, result, FailsAsIn(result)));
  });
  std::erase_if(rows, HasNothingToTell);
  if (added.empty()) return;
  rows.insert(rows.end(), std::move_iterator(added.begin()), std::move_iterator(added.end()));
  std::ranges::sort(rows, {}, &TestRow::test);
}

void TestHistory::Add(SharedMark run, RunResults results) {
  ++added_;
  runs_.push_front({std::move(run), std::move(results)});
  if (std::ssize(runs_) > length_) runs_.pop_back();
  if (runs_.size() > kRunsWithTimes) runs_[kRunsWithTimes].results.SetTimes({});
  for (const RunResults::Model& model : runs_.front().results.models()) {
    if (!only_model_ || model.name == only_model_) models_.try_emplace(model.name);
  }
  for (auto& [model, of_model] : models_) ExtendRows(model, of_model);
  std::erase_if(models_, [this](const auto& it) {
    return it.second.rows.empty() && runs_.front().results.FindModel(it.first).name != it.first;
  });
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
