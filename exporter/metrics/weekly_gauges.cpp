// The weekly report's figures as trends: each is about the default branch in the week that ends with its newest run.

#include <algorithm>

#include "history/weekly/trends.h"
#include "metrics/gauges.h"

namespace tcid::metrics {
namespace {

using Views = std::vector<const history::RunView*>;

template <void (*Emit)(const Views&, history::Period, Sink&)>
void OfLastWeek(const history::LatestRuns& latest, Sink& sink) {
  Views views;
  Time end;
  for (const history::RunView& view : latest.runs()) {
    if (view.stream().findings_pending) return;
    views.push_back(&view);
    end = std::max(end, view.run().time + Duration(1));
  }
  if (!views.empty()) Emit(views, {end - history::kWeek, end}, sink);
}

double WholeSeconds(Duration duration) {
  return static_cast<double>(std::chrono::round<std::chrono::seconds>(duration).count());
}

history::IncidentCounts IncidentsIn(const Views& views, history::Period week) {
  return history::CountIncidents(history::IncidentsSince(views, week.from), week);
}

void RedSeconds(const Views& views, history::Period week, Sink& sink) {
  sink.Add({}, WholeSeconds(history::RedTimeOf(views, week).red));
}

void OpenedAndClosed(const Views& views, history::Period week, Sink& sink) {
  const history::IncidentCounts counts = IncidentsIn(views, week);
  sink.Add({{"event", "opened"}}, counts.opened);
  sink.Add({{"event", "closed"}}, counts.closed);
}

void TimeToFix(const Views& views, history::Period week, Sink& sink) {
  if (const std::optional<Duration> median = IncidentsIn(views, week).time_to_fix) sink.Add({}, WholeSeconds(*median));
}

}  // namespace

std::vector<Gauge> WeeklyGauges() {
  constexpr DependsOn kAll = DependsOn::kEverything;
  return {
      {"tcid_weekly_red_seconds", "How long the default branch was red in the week up to its newest run.", kAll,
       nullptr, OfLastWeek<RedSeconds>},
      {"tcid_weekly_incidents", "Incidents of failing tests that opened or closed in that week.", kAll, nullptr,
       OfLastWeek<OpenedAndClosed>},
      {"tcid_weekly_time_to_fix_seconds", "Median age of the incidents that were fixed in that week.", kAll, nullptr,
       OfLastWeek<TimeToFix>},
  };
}

}  // namespace tcid::metrics
