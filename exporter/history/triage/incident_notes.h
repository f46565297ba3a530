#pragma once

// Who has taken an incident, and what people have noted on it. Neither has any say in its alerts.

#include <optional>
#include <string>
#include <vector>

#include "history/questions/incident_story.h"
#include "results/triage.h"

namespace tcid::history {

// Oldest first. An incident's id changes if an earlier run arrives late, or if retention removes its first run. So a
// note also belongs to whichever incident has one of the parts that it was made on.
std::vector<IncidentNote> NotesOn(const Incident& incident, const Triage& triage);

// Empty if nobody has it.
std::string AssigneeOf(const std::vector<IncidentNote>& notes);

// A note that says nothing yet.
IncidentNote NewNoteOn(const Incident& incident);

// FindIncident, but also by the id that an incident had when a note was made on it. May throw StoreError.
std::optional<IncidentStory> FindIncidentByAnyId(const LatestRuns& latest, Time now, const std::string& id);

}  // namespace tcid::history
