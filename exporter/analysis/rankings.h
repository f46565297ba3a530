#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "results/streak_row.h"

// The flakiest tests of a stream and what has got slower in it, as of one run.
namespace tcid::analysis {

// Each list is cut here, since every run keeps its own.
inline constexpr std::size_t kMostRanked = 100;

struct FlakyTest {
  std::string model;
  std::string test;
  int runs = 0;     // The recent runs in which it has a result.
  int flakes = 0;   // Those in which it failed by chance.
  int retries = 0;  // The flakes that passed on a retry within their run.
  int reruns = 0;   // The flakes whose commit passed in another run.
  Time last_flake;
  std::string recent;  // One letter a run, oldest first: see outcomes.h.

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

// The first kMostRanked items of a list, worst first.
template <typename Item>
struct Ranking {
  std::vector<Item> items;
  int total = 0;  // The length of the whole list.
};

struct Rankings {
  Ranking<FlakyTest> flaky_tests;   // By score.
  Ranking<Slowdown> slower_tests;   // By the time that they add.
  Ranking<Slowdown> slower_models;  // Likewise.
};

}  // namespace tcid::analysis
