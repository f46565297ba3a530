#include "history/incidents.h"

#include <algorithm>
#include <tuple>

namespace tcid::history {
namespace {

class IncidentList {
 public:
  void AddAlert(const Alert& alert) {
    Incident& incident = Add(alert.incident, alert.stream, alert.model);
    incident.alert_names.insert(alert.name);
    if (!alert.owner.empty()) incident.owners.insert(alert.owner);
    if (alert.broken) AddBreak(*alert.broken, incident);
    if (alert.model.empty()) words_.try_emplace(incident.id, alert.summary);
    if (alert.name == kIncompleteAlert) words_[incident.id] = "jobs did not run in full";
    if (alert.name == kSkipJumpAlert) words_[incident.id] = "tests turned into skips";
  }

  void AddUnconfirmedBreaks(const RunView& view) {
    for (std::size_t index = 0; index < view.models().size(); ++index) {
      for (const analysis::Break& each : view.tests()[index].breaks) {
        if (each.is_regression) continue;
        const IncidentId id = IncidentOfCause(view, each.signature);
        if (!by_id_.contains(id.id) && !(each.in_mass_failure && view.summary().mass_failure)) continue;
        AddBreak(each, Add(id, view.stream().id, view.models()[index].model));
      }
    }
  }

  std::vector<Incident> Sorted() && {
    std::vector<Incident> incidents;
    for (auto& [id, incident] : by_id_) {
      if (incident.message.empty()) incident.message = incident.tests > 0 ? "tests fail with no message" : words_[id];
      incidents.push_back(std::move(incident));
    }
    std::ranges::stable_sort(incidents, std::greater(), [](const Incident& it) {
      return std::tuple(Midnight(it.start), it.models.size(), it.tests, it.start);
    });
    return incidents;
  }

 private:
  Incident& Add(const IncidentId& id, const StreamId& stream, const std::string& model) {
    Incident& incident = by_id_.try_emplace(id.id, Incident{.id = id.id, .start = id.start}).first->second;
    incident.start = std::min(incident.start, id.start);
    incident.hardwares.insert(stream.hardware);
    if (model.empty()) return incident;
    std::vector<StreamId>& streams = incident.models[model];
    if (std::ranges::find(streams, stream) == streams.end()) streams.push_back(stream);
    return incident;
  }

  static void AddBreak(const analysis::Break& each, Incident& incident) {
    incident.tests += each.size();
    if (incident.message.empty()) incident.message = each.exception;
  }

  std::map<std::string, Incident> by_id_;
  std::map<std::string, std::string> words_;  // For the incidents that have no failing test.
};

}  // namespace

std::vector<Incident> IncidentsOf(const LatestRuns& latest, const std::vector<Alert>& alerts) {
  IncidentList list;
  for (const Alert& alert : alerts) list.AddAlert(alert);
  for (const RunView& view : latest.runs()) {
    const auto is_about_this_run = [&view](const Alert& alert) {
      return (alert.name == kMassFailureAlert || alert.name == kRateJumpAlert) && alert.stream == view.stream().id;
    };
    if (std::ranges::any_of(alerts, is_about_this_run)) list.AddUnconfirmedBreaks(view);
  }
  return std::move(list).Sorted();
}

}  // namespace tcid::history
