#include "history/triage/incident_notes.h"

#include <algorithm>

namespace tcid::history {
namespace {

// A late run changes the start, a new model may change the signature, and tests recover. Any two of the three will do.
bool IsSamePart(const IncidentPart& then, const IncidentPart& now) {
  if (then.since > now.last_seen || now.since > then.last_seen || then.model != now.model || then.stream != now.stream)
    return false;
  const auto is_in_it = [&now](const std::string& test) { return std::ranges::binary_search(now.tests, test); };
  const bool same_tests = then.tests.empty() ? now.tests.empty() : std::ranges::any_of(then.tests, is_in_it);
  return then.cause == now.cause ? same_tests || then.since == now.since
                                 : same_tests && !then.tests.empty() && then.since == now.since;
}

bool IsOn(const IncidentNote& note, const Incident& incident) {
  return std::ranges::any_of(note.parts, [&](const IncidentPart& then) {
    // A hardware has the same id each time that it is overdue.
    if (then.last_seen < incident.start) return false;
    return note.incident == incident.id ||
           std::ranges::any_of(incident.parts, [&then](const IncidentPart& now) { return IsSamePart(then, now); });
  });
}

}  // namespace

std::vector<IncidentNote> NotesOn(const Incident& incident, const Triage& triage) {
  std::vector<IncidentNote> notes;
  std::ranges::copy_if(triage.notes, std::back_inserter(notes),
                       [&](const IncidentNote& it) { return IsOn(it, incident); });
  return notes;
}

std::string AssigneeOf(const std::vector<IncidentNote>& notes) {
  std::string assignee;
  for (const IncidentNote& note : notes) assignee = note.assignee.value_or(assignee);
  return assignee;
}

IncidentNote NewNoteOn(const Incident& incident) {
  constexpr std::size_t kMostParts = 20;
  constexpr std::size_t kMostTests = 3;
  IncidentNote note{.incident = incident.id, .parts = incident.parts};
  note.parts.resize(std::min(note.parts.size(), kMostParts));
  for (IncidentPart& part : note.parts) part.tests.resize(std::min(part.tests.size(), kMostTests));
  return note;
}

std::optional<IncidentStory> FindIncidentByAnyId(const LatestRuns& latest, Time now, const std::string& id) {
  std::optional<IncidentStory> story = FindIncident(latest, now, id);
  const std::vector<IncidentNote>& notes = latest.timeline().triage->notes;
  const auto note = std::ranges::find(notes, id, &IncidentNote::incident);
  if (story || note == notes.end()) return story;
  std::vector<const RunView*> views;
  for (const RunView& view : latest.runs()) views.push_back(&view);
  for (const std::vector<Incident>& incidents :
       {OpenIncidents(views, OpenAlerts(latest, now)), ClosedIncidents(views)}) {
    const auto found = std::ranges::find_if(incidents, [&note](const Incident& it) { return IsOn(*note, it); });
    if (found != incidents.end()) return FindIncident(latest, now, found->id);
  }
  return std::nullopt;
}

}  // namespace tcid::history
