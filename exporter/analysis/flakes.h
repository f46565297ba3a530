#pragma once

// What makes a test flaky in one stream. history/flakiness.h joins the streams. docs/findings.md has it for users.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/causes.h"
#include "analysis/rankings.h"
#include "analysis/test_history.h"
#include "config/config.h"

namespace tcid::analysis {

// A longer streak of failures is a break, whatever else is known.
inline constexpr int kLongestFlakyStreak = 5;

// Counts flakes as of one run. Its arguments must outlive it.
class FlakeCounter {
 public:
  FlakeCounter(const TestHistory& history, const config::Thresholds& thresholds, CauseNamer& namer, text::Texts& texts);

  // Adds the model's flaky tests to both lists.
  void AddFlakyTests(const std::string& model, TextId id, std::vector<FlakyTest>& tests,
                     std::vector<FlakyCause>& causes);

 private:
  // Below, a run's age is 0 for this run and 1 for the run before it. A test's outcomes end with this run.
  struct Flakes {
    std::vector<std::size_t> retries;  // Their ages, like the next two.
    std::vector<std::size_t> reruns;
    std::vector<std::size_t> all;  // Sorted, each once.
  };

  // Empty if the test is not flaky.
  std::optional<Flakes> FlakesIn(std::string_view outcomes, std::span<const TestRow> in_modes) const;
  bool CommitAlsoPassed(std::size_t age, std::string_view outcomes) const;
  FlakyTest Describe(std::string outcomes, const Flakes& flakes) const;
  const RunMark& RunOfAge(std::size_t age) const { return *history_.Mark(age); }

  const TestHistory& history_;
  const config::Thresholds& thresholds_;
  CauseNamer& namer_;
  text::Texts& texts_;
  std::vector<std::vector<std::size_t>> same_commit_;  // By age, the ages of the other runs of that run's commit.
};

}  // namespace tcid::analysis
