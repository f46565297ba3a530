// Gauges about the open incidents, without the long-standing ones. Each run has the part of an incident that lies in
// it.

#include "analysis/signature.h"
#include "history/incidents.h"
#include "metrics/gauges.h"
#include "results/limits.h"
#include "text/strings.h"

namespace tcid::metrics {
namespace {

using history::Incident;

template <void (*Emit)(const Incident&, Label, Sink&)>
void EachIncident(const history::RunView& view, Sink& sink) {
  for (const Incident& incident :
       history::OpenIncidents(std::array{&view}, history::AlertsOf(view), history::LongStanding::kWithout)) {
    Emit(incident, {"incident", incident.id}, sink);
  }
}

void IncidentStart(const Incident& incident, Label id, Sink& sink) {
  // The message of an incident with no failing test is in the exporter's own words. Any other may hold a secret.
  std::string words = incident.tests == 0 ? incident.Title() : std::string(analysis::ExceptionType(incident.message));
  if (words.empty()) words = "failures: " + incident.subject;
  words = text::Abridge(words, kMaxLabelBytes);
  const Label summary{"summary", words};
  if (incident.owners.empty()) sink.Add({id, summary}, UnixSeconds(incident.start));
  for (const std::string& owner : incident.owners)
    sink.Add({id, summary, {"owner", owner}}, UnixSeconds(incident.start));
}

void IncidentTests(const Incident& incident, Label id, Sink& sink) { sink.Add({id}, incident.tests); }

void IncidentModel(const Incident& incident, Label id, Sink& sink) {
  for (const auto& [model, streams] : incident.models) sink.Add({id, {"model", model}}, 1);
}

void OwnerInfo(const history::LatestRuns& latest, Sink& sink) {
  for (const std::string& name : latest.timeline().config->alerting.OwnerNames()) sink.Add({{"owner", name}}, 1);
}

}  // namespace

std::vector<Gauge> IncidentGauges() {
  return {
      {"tcid_incident_start_timestamp_seconds", "When an open incident began, once for each of its owners.",
       DependsOn::kEverything, EachIncident<IncidentStart>},
      {"tcid_incident_tests", "Tests of the latest run that fail in an open incident.", DependsOn::kEverything,
       EachIncident<IncidentTests>},
      {"tcid_incident_model", "1 for each model of the latest run that an open incident affects.",
       DependsOn::kEverything, EachIncident<IncidentModel>},
      {"tcid_owner_info", "1 for each owner in the configuration or in CODEOWNERS.", DependsOn::kCounts, nullptr,
       OwnerInfo},
  };
}

}  // namespace tcid::metrics
