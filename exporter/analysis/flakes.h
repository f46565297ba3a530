#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/rankings.h"
#include "analysis/test_history.h"
#include "config/config.h"

// Tells a failure by chance, a flake, from a break. docs/finding-rules.md has the rules for users.
namespace tcid::analysis {

// Counts flakes as of one run. Its arguments must outlive it.
class FlakeCounter {
 public:
  FlakeCounter(const TestHistory& history, const config::Thresholds& thresholds);

  void AddFlakyTests(const std::string& model, const ModelRows& rows, text::Texts& texts,
                     std::vector<FlakyTest>& flaky) const;

 private:
  // Below, a run's age is 0 for this run and 1 for the run before it. A test's outcomes end with this run.
  struct Flakes {
    std::vector<std::size_t> ages;
    int streaks = 0;
    int reruns = 0;
  };

  Flakes FlakesIn(std::string_view outcomes) const;
  bool CommitAlsoPassed(std::size_t age, std::string_view outcomes) const;
  std::optional<FlakyTest> Judge(std::string_view outcomes, std::span<const int> retried_runs) const;
  const RunMark& RunOfAge(std::size_t age) const { return *history_.Mark(age); }

  const TestHistory& history_;
  const int run_;
  const config::Thresholds& thresholds_;
  std::vector<std::vector<std::size_t>> same_commit_;  // By age, the ages of the other runs of that run's commit.
};

}  // namespace tcid::analysis
