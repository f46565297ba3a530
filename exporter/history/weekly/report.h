#pragma once

// The weekly report: the health of a branch in a period, beside the period before it.

#include <map>
#include <string>
#include <vector>

#include "history/triage/owners.h"
#include "history/weekly/test_costs.h"
#include "history/weekly/trends.h"

namespace tcid::history {

template <typename Value>
struct Compared {
  Value now{};
  Value before{};
};

struct WeeklyReport {
  static constexpr std::size_t kListedTests = 10;

  struct FlakyTest {
    ModelAndId name;
    Owners owners;
    Compared<FlakyCost> cost;
  };
  struct SlowTest {
    ModelAndId name;
    StreamId stream;
    Owners owners;
    Compared<std::optional<double>> seconds;
  };
  struct Review {
    const ListedIssue* listed;  // In the timeline.
    Owners owners;
    std::string why;  // For a person.
  };
  struct Totals {
    Compared<IncidentCounts> incidents;
    Compared<FlakyCost> flakes;
    int issues_to_review = 0;
  };

  Period period;
  Compared<RedTime> red;
  std::map<StreamId, Compared<RedTime>> red_by_stream;
  Totals totals;
  std::map<std::string, Totals> by_owner;  // What nobody owns has an empty name. Empty if nothing has an owner.
  std::vector<Incident> incidents;         // That were open at some time in the period.
  std::vector<FlakyTest> flaky_tests;      // The costliest first.
  std::vector<Review> to_review;           // As of now, whatever the period.
  std::vector<SlowTest> slowest_tests;
};

// `views` are some of the latest runs of one branch. With an `owner`, all but the red time is only that owner's.
// May throw StoreError.
WeeklyReport MakeWeeklyReport(const Timeline& timeline, std::span<const RunView* const> views, Period period,
                              const std::string& owner, Time now);

}  // namespace tcid::history
