#pragma once

#include <string>
#include <vector>

#include "history/incidents.h"
#include "views/site/asked.h"

// What the pages of tests and incidents show of triage, and the forms that web/triage/ takes.
namespace tcid::views {

// "2026-03-01 02:17 by ana"
std::string Describe(const WhenAndWho& change);

// Adds the token's field. While changes are off, it adds a line on how to turn them on instead of the form.
void AddChangeForm(const Asked& asked, std::string_view path, Form form, Section& section);

// The known issues that concern it, and a form to add one. These two are in known_issues.cpp.
Section KnownIssuesOfTest(const Asked& asked, const std::string& model, const std::string& test);
Section KnownIssuesOfIncident(const Asked& asked, const history::Incident& incident);

// Its notes, and a form to take it or add one.
Section NotesSection(const Asked& asked, const std::string& incident, const std::vector<IncidentNote>& notes);
// For a list of incidents: the assignee and the last note. May be empty.
Text HandlingText(const Asked& asked, const history::Incident& incident);

}  // namespace tcid::views
