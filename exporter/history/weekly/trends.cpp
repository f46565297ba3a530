#include "history/weekly/trends.h"

#include <algorithm>
#include <map>

namespace tcid::history {
namespace {

const analysis::ScopeFindings& AllOf(const PastRun& run) { return (*run.summary)[analysis::Scope::kAll]; }

// How many streams there are from some time on, and how many of them are red and green, beside just before.
struct ColourChange {
  int streams = 0;
  int red = 0;
  int green = 0;

  bool operator==(const ColourChange&) const = default;
};

void AddColours(const RunView& view, Period period, Time newest_of_all, std::map<Time, ColourChange>& changes,
                RedTime& total) {
  const RunList& runs = view.stream().runs;
  const std::size_t end = std::min(runs.CountBefore(period.to), runs.CountUpTo(view.run().time));
  std::size_t at = std::min(std::max<std::size_t>(runs.CountBefore(period.from), 1) - 1, end);
  while (at > 0 && !TurnsRed(AllOf(runs[at])) && !EndsRed(AllOf(runs[at]))) --at;
  ColourChange state;
  const auto change_to = [&](Time time, ColourChange next) {
    if (next == state) return;
    ColourChange& change = changes[std::clamp(time, period.from, period.to)];
    change = {change.streams + next.streams - state.streams, change.red + next.red - state.red,
              change.green + next.green - state.green};
    state = next;
  };
  for (; at < end; ++at) {
    const PastRun& run = runs[at];
    const analysis::ScopeFindings& all = AllOf(run);
    change_to(run.time, {1, TurnsRed(all) || (state.red > 0 && !EndsRed(all)) ? 1 : 0,
                         EndsRed(all) && all.missing_tests == 0 ? 1 : 0});
    const std::optional<Time> due = &run == &view.run() ? view.next_due() : run.next_due;
    if (due && (at + 1 == end || *due < runs[at + 1].time)) change_to(*due, {1, state.red, 0});
    const Time quiet_from = run.time + view.latest().timeline().config->branch_quiet_after;
    if (at + 1 == end && newest_of_all > quiet_from) change_to(std::max(quiet_from, due.value_or(quiet_from)), {});
    if (!period.Has(run.time)) continue;
    ++total.runs;
    total.failed_runs += TurnsRed(all) ? 1 : 0;
  }
}

}  // namespace

RedTime RedTimeOf(std::span<const RunView* const> views, Period period) {
  RedTime total;
  std::map<Time, ColourChange> changes{{period.to, {}}};
  Time newest;
  for (const RunView* view : views) newest = std::max(newest, std::min(view->run().time, period.to));
  for (const RunView* view : views) AddColours(*view, period, newest, changes, total);
  ColourChange now;
  Time since = period.from;
  for (const auto& [time, change] : changes) {
    if (now.red > 0) total.red += time - since;
    if (now.green > 0 && now.green == now.streams) total.green += time - since;
    now = {now.streams + change.streams, now.red + change.red, now.green + change.green};
    since = time;
  }
  return total;
}

std::vector<Incident> IncidentsSince(std::span<const RunView* const> views, Time since) {
  std::vector<Incident> incidents = OpenIncidents(views, {});
  std::ranges::move(ClosedIncidents(views, since), std::back_inserter(incidents));
  return incidents;
}

IncidentCounts CountIncidents(const std::vector<Incident>& incidents, Period period) {
  IncidentCounts counts;
  std::vector<Duration> to_fix;
  for (const Incident& incident : incidents) {
    const Time end = incident.end ? incident.end->time : Time::max();
    counts.opened += period.Has(incident.start) ? 1 : 0;
    counts.closed += period.Has(end) ? 1 : 0;
    counts.still_open += incident.start < period.to && end >= period.to ? 1 : 0;
    if (period.Has(end) && incident.end->reason == analysis::Ending::kFixed) to_fix.push_back(end - incident.start);
  }
  std::ranges::sort(to_fix);
  if (!to_fix.empty()) counts.time_to_fix = (to_fix[(to_fix.size() - 1) / 2] + to_fix[to_fix.size() / 2]) / 2;
  return counts;
}

}  // namespace tcid::history
