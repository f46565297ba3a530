#pragma once

// The one record of what tests did in a stream's last runs. The analysis, the gate and the pages all read it.

#include <deque>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/outcomes.h"
#include "results/run_results.h"
#include "results/sorted.h"
#include "results/streak_row.h"

namespace tcid::analysis {

// One test's row across the runs.
struct TestRow {
  TestKey test;
  TextId suffix{};
  FailsAs fails_as = FailsAs::kFailure;  // When it last failed.
  std::string outcomes;                  // From its first pass or failure to the newest run. See outcomes.h.
  std::vector<int> flaky_runs;           // Those in which it both passed and failed, as TestHistory numbers them.
  std::vector<std::pair<int, TextId>> messages;  // Each run in which the message changed, and the new one.

  void NoteMessage(int run, TextId message) {
    if (messages.empty() || messages.back().second != message) messages.emplace_back(run, message);
  }
  // It must have failed or been flaky in that run.
  TextId MessageIn(int run) const;
  ShownId shown() const { return {test.name, suffix}; }
  bool FailsNow() const { return IsFailure(outcomes.back()); }
};

// The rows of one model's tests that have failed, or been flaky, in any of the runs.
struct ModelRows {
  std::vector<TestRow> rows;  // By test.
  int newest_run = 0;         // As TestHistory numbers them.

  const TestRow* Find(TestKey test) const;
  // The rows of the same test in all GPU modes. `row` must be one of `rows`, here and below.
  std::span<const TestRow> InAllModes(const TestRow& row) const;
};

// It depends on nothing but the results of those runs, so it can be built again at any run. A run's age is 0 for the
// newest, and 1 for the run before it.
class TestHistory {
 public:
  // It keeps the last `length` runs. With `only_model`, it has no rows for any other.
  explicit TestHistory(int length, std::optional<TextId> only_model = std::nullopt)
      : length_(length), only_model_(only_model) {}

  struct PastResults {
    SharedMark mark;
    RunResults results;
  };

  void Add(SharedMark run, RunResults results);
  // For an empty history: the same as adding each of at most `length` runs, oldest first, but far quicker.
  void Fill(std::vector<PastResults> runs);
  // For a test that fails in the newest run.
  void MarkMassFailure(TextId model, TestKey test);
  void Clear();

  std::size_t size() const { return runs_.size(); }
  int newest_number() const { return added_; }
  const SharedMark& Mark(std::size_t age) const { return runs_[age].mark; }
  // Only the last kRunsWithTimes have their times.
  const RunResults& Results(std::size_t age) const { return runs_[age].results; }
  static constexpr std::size_t kRunsWithTimes = 31;

  // Valid until the next run is added.
  const ModelRows& Of(TextId model) const;
  const std::unordered_map<TextId, ModelRows>& models() const { return models_; }

  // The test's result in each run, newest first, under whatever keys it has had. They have no messages.
  std::vector<TestResult> ResultsOf(TextId model, TestKey test) const;
  // The same with the GPU modes merged, and oldest first.
  std::vector<TestResult> ResultsInAllModes(TextId model, TestKey test) const;

 private:
  // Calls visit(age, result, the outcome of the model's unnamed tests), newest first.
  template <typename Visit>
  void ForEachResult(TextId model, TestKey test, const Visit& visit) const;
  TestRow ReadRow(TextId model, const TestResult& newest, FailsAs fails_as) const;
  void ExtendRows(TextId model, ModelRows& of_model);

  int length_;
  std::optional<TextId> only_model_;
  int added_ = 0;
  std::deque<PastResults> runs_;  // Newest first.
  std::unordered_map<TextId, ModelRows> models_;
};

// Gives each item of `sorted`, which is by the member `test`, the keys that the run renames it to. One that is given
// several keys is copied.
template <typename Item>
void FollowRenames(std::span<const Rename> renames, std::vector<Item>& sorted) {
  if (renames.empty() || sorted.empty()) return;
  std::vector<Item> followed;
  std::vector<bool> is_replaced(sorted.size());
  for (const Rename& rename : renames) {
    if (const Item* before = FindSorted(sorted, rename.before, &Item::test)) {
      followed.emplace_back(*before).test = rename.now;
      is_replaced[before - sorted.data()] = true;
    }
  }
  for (std::size_t index = 0; index < sorted.size(); ++index) {
    if (!is_replaced[index]) followed.push_back(std::move(sorted[index]));
  }
  std::ranges::sort(followed, {}, &Item::test);
  sorted = std::move(followed);
}

}  // namespace tcid::analysis
