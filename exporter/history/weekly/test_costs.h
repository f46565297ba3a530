#pragma once

// What single tests have cost in a period. Each function may throw StoreError.

#include <map>
#include <set>
#include <string>

#include "history/weekly/trends.h"

namespace tcid::history {

using ModelAndId = std::pair<std::string, std::string>;

// Runs are kept by their numbers, so that one in which several flaky tests failed counts once in a sum.
struct FlakyCost {
  std::set<std::int64_t> failed_runs;
  int retries = 0;
  double retry_seconds = 0;                      // The test's time in later attempts, or else in a run that retried it.
  std::map<std::int64_t, double> repeated_runs;  // The time of all tests, where a failed run's commit was run again.

  double RerunSeconds() const;
  FlakyCost& operator+=(const FlakyCost& other);
};

// Adds the stream's failures with a cause that their test is flaky with, and its retries. The default
// branch also gets those of its pull requests, whose tests' times are not kept.
void AddFlakyCosts(const Timeline& timeline, const Stream& stream, Period period,
                   std::map<ModelAndId, FlakyCost>& costs);

// The mean seconds of each test's passes in the last few runs of the period.
std::map<ModelAndId, double> TimesOfTests(const Timeline& timeline, const Stream& stream, Period period);

}  // namespace tcid::history
