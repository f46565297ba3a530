// The gauges that the alert rules select.

#include "history/alert_text.h"
#include "metrics/gauges.h"

namespace tcid::metrics {
namespace {

void Findings(const history::RunView& view, Sink& sink) {
  for (const history::Alert& alert : history::AlertsOf(view)) {
    sink.Add({{"alertname", alert.name},
              {"severity", alert.Severity()},
              {"model", alert.model},
              {"reason", alert.reason},
              {"owner", alert.owner},
              {"incident", alert.incident.id},
              {"finding_id", alert.Id()},
              {"description", Describe(alert, view.latest().timeline().config->alerting)}},
             1);
  }
}

void NextRunDue(const history::RunView& view, Sink& sink) {
  if (view.next_due()) sink.Add({}, UnixSeconds(*view.next_due()));
}

void FirstRunDue(const history::LatestRuns& latest, Sink& sink) {
  for (const auto& [hardware, due] : latest.timeline().awaited) sink.Add({{"hardware", hardware}}, UnixSeconds(due));
}

}  // namespace

std::vector<Gauge> FindingGauges() {
  return {
      {"tcid_finding", "1 for each alert that the latest run raises.", DependsOn::kEverything, Findings},
      {"tcid_run_due_timestamp_seconds", "When the next run is overdue.", DependsOn::kOtherStreams, NextRunDue,
       FirstRunDue},
  };
}

}  // namespace tcid::metrics
