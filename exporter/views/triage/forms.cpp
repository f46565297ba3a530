#include "views/triage/forms.h"

#include <algorithm>

#include "history/triage/incident_notes.h"
#include "text/strings.h"
#include "views/wording.h"

namespace tcid::views {

std::string Describe(const WhenAndWho& change) {
  return DescribeTime(change.time) + (change.user.empty() ? "" : " by " + change.user);
}

void AddChangeForm(const Asked& asked, std::string_view path, Form form, Section& section) {
  Section& part = section.Add(Section{.only_on_page = true});
  if (asked.timeline.config->triage_token_file.empty()) {
    part.Say(
        Dim("Changes are off. To turn them on, add " + Code("triage: {token_file: FILE}") + " to the configuration."));
    return;
  }
  form.url = asked.Url(path, {{"at", ""}, {"branch", ""}, {"hardware", ""}, {"suite", ""}});
  form.method = "post";
  // It comes first, or a browser that remembers it would take the field before it for a user's name, and fill that in.
  form.inputs.insert(form.inputs.begin(), {"token", "Triage token", "", "password"});
  part.Add(std::move(form));
}

Section NotesSection(const Asked& asked, const std::string& incident, const std::vector<IncidentNote>& notes) {
  const std::string assignee = history::AssigneeOf(notes);
  Section section{"Assignee and notes", assignee.empty() ? "nobody has taken it" : "assigned to " + assignee, "notes"};
  Section& card = section.Add(Section{.layout = Section::Layout::kCard});
  for (const IncidentNote& note : notes) {
    const std::string change =
        !note.assignee ? "" : (note.assignee->empty() ? "Given back" : "Assigned to " + *note.assignee);
    card.Add(Item{Joined({change, Dim(Describe(note.made))}, " · "), {}, note.text});
  }
  AddChangeForm(asked, "/incidents/" + incident,
                {.inputs = {{"assignee", "Assignee", assignee}, {"note", "Note", "", "textarea"}},
                 .button = "Save",
                 .hidden = {{"assignee_shown", assignee}},
                 .id = "take"},
                card);
  return section;
}

Text HandlingText(const Asked& asked, const history::Incident& incident) {
  const std::vector<IncidentNote> notes = history::NotesOn(incident, *asked.timeline.triage);
  const std::string assignee = history::AssigneeOf(notes);
  const auto last = std::find_if(notes.rbegin(), notes.rend(), [](const IncidentNote& it) { return !it.text.empty(); });
  return Joined({Tag(assignee.empty() ? "" : "assigned to " + assignee, Tone::kGood),
                 last == notes.rend() ? "" : text::Abridge(text::Before(last->text, "\n"), 200)});
}

}  // namespace tcid::views
