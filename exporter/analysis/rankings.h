#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "results/streak_row.h"
#include "results/test.h"

// The flakiest tests of a stream, what has got slower in it and how its known issues are doing, as of one run.
namespace tcid::analysis {

// Each list is cut here, since every run keeps its own.
inline constexpr std::size_t kMostRanked = 100;

// A hash that failures with one cause share.
using Signature = std::uint64_t;

// Stands for every cause. It is that of a test whose only flakes are retries for which the files give no message.
inline constexpr Signature kAnyCause = 0;

// A test, and one cause that it is flaky with.
struct FlakyCause {
  TextId model{};
  ShownId test;
  Signature cause = 0;
  TextId message{};  // Of one such flake.

  auto Key() const { return std::tie(model, test, cause); }
};

// `causes` must be sorted.
inline bool IsFlakyWith(const std::vector<FlakyCause>& causes, FlakyCause wanted) {
  const auto has = [&](Signature cause) {
    return std::ranges::binary_search(causes, std::tuple(wanted.model, wanted.test, cause), std::less(),
                                      &FlakyCause::Key);
  };
  return has(wanted.cause) || has(kAnyCause);
}

// A test flakes far more often than it did.
struct RiseInFlakes {
  Time since;
  double ratio_before = 0;
};

struct FlakyTest {
  std::string model;
  std::string test;
  int runs = 0;     // The recent runs in which it has a result. After a rise, only those since.
  int flakes = 0;   // Those in which it failed by chance.
  int retries = 0;  // The flakes that passed on a retry within their run.
  int reruns = 0;   // The flakes whose commit passed in another run.
  Time last_flake;
  std::string recent;  // One letter a run, oldest first: see outcomes.h.
  std::vector<std::string>
      causes;  // An exception for each of the first few. One is empty for failures with no message.
  std::optional<RiseInFlakes> rise;
  int flakes_on_other_branches = 0;  // history/flakiness.h adds them.

  double Ratio() const { return static_cast<double>(flakes) / runs; }
  // The lowest ratio that these counts make likely. One flake in 2 runs has 0.09, and 30 in 90 have 0.24.
  double Score() const;
};

struct Slowdown {
  std::string model;
  std::string test;  // Empty for a whole model.
  double usual_seconds = 0;
  double seconds = 0;
  RunMark first_slow;
  int runs = 0;  // How many slow results it has had.

  // A time of zero means less than the clock can show.
  double Ratio() const { return seconds / (usual_seconds > 0 ? usual_seconds : 0.001); }
  double AddedSeconds() const { return seconds - usual_seconds; }
};

// How near a known issue is to recovery, by the test that has furthest to go.
struct Recovery {
  std::uint64_t issue = 0;  // Its id.
  int passes = 0;           // In a row.
  int passes_needed = 0;    // 0 if none of its tests runs any more.
  std::optional<Time> last_failure;
  std::optional<Time> recovered;
};

// The first kMostRanked items of a list, worst first.
template <typename Item>
struct Ranking {
  std::vector<Item> items;
  int total = 0;  // The length of the whole list.
};

struct Rankings {
  std::vector<FlakyCause> flaky_causes;  // Of every flaky test, however many there are. Sorted.
  Ranking<FlakyTest> flaky_tests;        // By score.
  Ranking<Slowdown> slower_tests;        // By the time that they add.
  Ranking<Slowdown> slower_models;       // Likewise.
  std::vector<Recovery> recoveries;
};

}  // namespace tcid::analysis
