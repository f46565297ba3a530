#include <fmt/core.h>

#include "text/dates.h"
#include "text/lists.h"
#include "text/strings.h"
#include "views/parts.h"
#include "views/questions/questions.h"
#include "views/questions/summary.h"
#include "views/triage/forms.h"
#include "views/wording.h"

// Which incidents are open, and which have ended?
namespace tcid::views {
namespace {

struct IncidentList {
  Listed<ListedIncident> incidents;
};

Fields<IncidentList> FieldsOf(Of<IncidentList>) { return {"", {{"incidents", &IncidentList::incidents}}}; }

OrRefusal<IncidentList> AnswerIncidents(Asked& asked) {
  const auto narrowing = NarrowingOf(asked);
  if (!narrowing) return Refuse(narrowing.error());
  // A program gets the open ones unless it says otherwise. A person sees the closed ones below them.
  const bool is_for_program = asked.path.starts_with("/api/");
  const std::string state = asked.Parameter("state").empty() && is_for_program ? "open" : asked.Parameter("state");
  std::vector<history::Incident> incidents;
  if (state != "closed") incidents = OpenIncidentsOf(asked.selection, *narrowing);
  for (history::Incident& closed :
       state == "open" ? std::vector<history::Incident>() : history::ClosedIncidents(asked.selection.runs)) {
    if (narrowing->Lists(closed)) incidents.push_back(std::move(closed));
  }
  return IncidentList{ListIncidents(std::move(incidents), asked)};
}

Document ShowIncidents(const Asked& asked, const IncidentList& list) {
  const std::string word_for_model = WordForModel(asked);
  Document document{"Incidents", std::to_string(list.incidents.total)};
  document.controls.emplace_back(asked.ChoicesOf("state", {{"all", ""}, {"open", "open"}, {"closed", "closed"}}));
  WarnIfPending(asked, document);
  const auto add_card = [&document](Section section) -> Section& {
    return document.Add(std::move(section)).Add(Section{.layout = Section::Layout::kCard});
  };
  Section& open = add_card({"Open", "the most harmful first", "open"});
  Section& closed = add_card({"Closed", "those of failing tests, the last to end first", "closed"});
  for (const ListedIncident& incident : list.incidents.items) {
    (incident.end ? closed : open).Add(IncidentItem(asked, incident, word_for_model));
  }
  if (list.incidents.total == 0)
    document.Say(asked.Parameter("state") == "closed" ? "No incident has ended." : "There is no incident.");
  document.Add(asked.Pager(list.incidents.total));
  return document;
}

}  // namespace

std::string SubjectOf(const history::Incident& incident, const std::string& word_for_model) {
  const bool counts_models = incident.subject == Count(incident.models.size(), "model");
  return counts_models ? Count(incident.models.size(), word_for_model) : incident.subject;
}

Text RangeText(const Asked& asked, const history::Incident& incident) {
  if (!incident.range) return {};
  if (incident.is_flaky) return "its tests are flaky with this cause, so no commit is blamed";
  const auto& [stream, first_bad, last_good] = *incident.range;
  return Joined({last_good.id.empty() ? Text() : "last good " + RunText(asked, last_good),
                 "first bad " + RunText(asked, first_bad),
                 incident.hardwares == std::set{stream.hardware} ? "" : "on " + stream.hardware,
                 Link("the commits between", incident.range_url)},
                ", ");
}

Text VerdictsText(const history::Incident& incident) {
  constexpr std::size_t kMostShown = 5;
  std::vector<Text> tags = First(incident.verdicts, kMostShown).As(VerdictTags).items;
  if (incident.verdicts.size() > kMostShown)
    tags.emplace_back(fmt::format("and {} more", incident.verdicts.size() - kMostShown));
  return Joined(std::move(tags));
}

Item IncidentItem(const Asked& asked, const history::Incident& incident, const std::string& word_for_model) {
  std::vector<Text> facts{incident.state == history::Incident::State::kLongStanding ? "long-standing" : "",
                          "since " + text::FormatDate(incident.start)};
  if (!incident.models.empty()) {
    facts.emplace_back((incident.tests > 0 ? Count(incident.tests, "failure") + " in " : "") +
                       Count(incident.models.size(), word_for_model));
  }
  facts.emplace_back("on " + text::JoinWithAnd(incident.hardwares));
  if (!incident.owners.empty()) facts.emplace_back("owned by " + text::JoinWithAnd(incident.owners));
  if (incident.end)
    facts.emplace_back(fmt::format("{} on {}", Describe(incident.end->reason), text::FormatDate(incident.end->time)));
  if (incident.range && !incident.is_flaky && !incident.range->first_bad.commit.empty()) {
    facts.push_back("first bad " + CommitText(asked, incident.range->first_bad.commit));
    facts.push_back(Link("range", incident.range_url));
  }
  const std::string title = text::Abridge(SubjectOf(incident, word_for_model) + ": " + incident.message, 300);
  const bool is_urgent = incident.state == history::Incident::State::kOpen;
  return {Strong(title, is_urgent ? Tone::kBad : Tone::kPlain).To(asked.IncidentUrl(incident.id)),
          {Dim(Joined(std::move(facts), ", ") + " · " + Code(incident.id)),
           Joined({RerunTags(RerunsOf(incident)), VerdictsText(incident)}), HandlingText(asked, incident)}};
}

Question IncidentsQuestion() {
  return Answered(
      {.page_path = "/incidents",
       .api_path = "/api/v1/incidents",
       .name = "incidents",
       .tab = "Incidents",
       .summary = "The incidents that are open, or were at a past run. The most harmful come first.",
       .parameters = {{"owner", "Only what concerns this owner."},
                      {"state",
                       "By default the open ones, which include the long-standing. Closed ones are those of "
                       "failing tests, the last to end first.",
                       {"open", "closed", "all"}}}},
      AnswerIncidents, ShowIncidents);
}

}  // namespace tcid::views
