#pragma once

// What the weekly report and its gauges both count. Each function may throw StoreError.

#include <optional>
#include <span>
#include <vector>

#include "history/incidents.h"

namespace tcid::history {

inline constexpr Duration kWeek = 7 * kDay;

// By the runs' own times, from `from` and before `to`.
struct Period {
  Time from;
  Time to;

  bool Has(Time time) const { return from <= time && time < to; }
  Period Before() const { return {from - (to - from), from}; }
};

// A stream is red from a run in which a test fails. A run with no failure ends that, unless it lacks much or all.
inline bool TurnsRed(const analysis::ScopeFindings& all) { return all.counts.Failing() > 0; }
inline bool EndsRed(const analysis::ScopeFindings& all) {
  return !TurnsRed(all) && all.counts.Ran() > 0 && !all.is_partial;
}

// A stream is green only while its run is also whole, and the next is not overdue. Together they are red while one is,
// and green while all are. One that the others have left behind has no say after `branch_quiet_after`.
struct RedTime {
  Duration red{0};
  Duration green{0};  // The rest of the period is unknown.
  int runs = 0;
  int failed_runs = 0;
};
RedTime RedTimeOf(std::span<const RunView* const> views, Period period);

// The incidents of failing tests that are open, or have closed since that time.
std::vector<Incident> IncidentsSince(std::span<const RunView* const> views, Time since);

struct IncidentCounts {
  int opened = 0;
  int closed = 0;
  int still_open = 0;                   // At the period's end.
  std::optional<Duration> time_to_fix;  // The median, of those that closed because their tests passed.
};
IncidentCounts CountIncidents(const std::vector<Incident>& incidents, Period period);

}  // namespace tcid::history
