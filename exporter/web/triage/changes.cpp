#include "web/triage/changes.h"

#include <fmt/core.h>

#include <algorithm>

#include "history/triage/incident_notes.h"
#include "history/triage/new_known_issue.h"
#include "results/limits.h"
#include "text/dates.h"
#include "text/encoding.h"
#include "text/strings.h"
#include "web/triage/fields.h"

namespace tcid::web {
namespace {

using views::BadRequest;
using views::NotFound;
using views::OrRefusal;

std::string Masked(std::string text, const history::Timeline& timeline) {
  timeline.config->redactor.Mask(text);
  return text;
}

OrRefusal<history::Incident> IncidentCalled(const std::string& id, const TriageChanges::Order& order) {
  for (const std::string& branch : order.timeline.Branches()) {
    const history::LatestRuns latest(order.timeline, Time::max(), branch);
    if (auto story = history::FindIncidentByAnyId(latest, order.change.time, id)) return std::move(story->incident);
  }
  return NotFound("there is no incident called " + text::Abridge(id, 80));
}

OrRefusal<KnownIssueRecord> WhatToCover(TriageChanges::Order& order) {
  const std::string& test = order.fields["test"];
  const std::string& incident = order.fields["incident"];
  if (test.empty() == incident.empty()) return BadRequest("give either test or incident");
  if (!test.empty()) {
    KnownIssueRecord record = history::KnownIssueForTest(order.timeline, test);
    if (!record.failures.empty()) return record;
    return NotFound(fmt::format("the recent runs have no test called {}; give its whole id", text::Abridge(test, 200)));
  }
  OrRefusal<KnownIssueRecord> record = IncidentCalled(incident, order).map([&order](const history::Incident& it) {
    return history::KnownIssueForIncident(order.timeline, it);
  });
  if (record && record->failures.empty())
    return BadRequest("this incident is about whole runs, and has no test or job that a known issue could cover");
  if (record && record->failures.size() > kMaxTestsOfKnownIssue) {
    return BadRequest(fmt::format("this incident is over the limit of {} tests; use a pattern in the configuration",
                                  kMaxTestsOfKnownIssue));
  }
  return record;
}

OrRefusal<KnownIssueRecord> DescribeKnownIssue(TriageChanges::Order& order) {
  static const text::Pattern kLink(R"((?i)https?://[^\s/?#]+\S*)");
  views::Parameters& fields = order.fields;
  const OrRefusal<void> checked = CheckFields(fields, {{"test", kMaxTestIdBytes},
                                                       {"incident", kMaxLabelBytes},
                                                       {"reason", kMaxReasonCharacters},
                                                       {"link", kMaxLinkCharacters},
                                                       {"owner", kMaxNameCharacters},
                                                       {"expires", kMaxNameCharacters}});
  if (!checked) return views::Refuse(checked.error());
  const std::string& link = fields["link"];
  if (!link.empty() && (!kLink.MatchesWhole(link) || text::Printable(link) != link))
    return BadRequest("link must be an address that starts with http:// or https://");
  std::optional<Time> expires = text::ParseDate(fields["expires"]);
  if (const std::optional<Time> time = text::ParseZonedTime(fields["expires"])) expires = Midnight(*time);
  if (!expires && !fields["expires"].empty())
    return BadRequest("expires must be a date before 2200, such as 2026-03-01");

  OrRefusal<KnownIssueRecord> record = WhatToCover(order);
  if (!record) return record;
  record->reason = Masked(fields["reason"], order.timeline);
  record->link = Masked(link, order.timeline);
  record->owner = Masked(fields["owner"], order.timeline);
  record->expires = expires;
  record->added = order.change;
  record->newest_when_added = history::TimesOfNewestRuns(order.timeline);
  return record;
}

// One that has recovered on any hardware no longer does all that a new one would.
bool IsInForce(const KnownIssueRecord& record, const history::Timeline& timeline) {
  return !record.removed && std::ranges::none_of(timeline.known_issues, [&](const history::ListedIssue& it) {
    return it.id == std::to_string(record.number) &&
           std::ranges::any_of(it.progress, [](const auto& stream) { return stream.second.recovered.has_value(); });
  });
}

}  // namespace

OrRefusal<TriageChanges::Added> TriageChanges::AddKnownIssue(Order order) {
  const OrRefusal<KnownIssueRecord> record = DescribeKnownIssue(order);
  if (!record) return views::Refuse(record.error());
  const auto content = [](const KnownIssueRecord& it) {
    return std::tie(it.failures, it.reason, it.link, it.owner, it.expires);
  };
  const std::scoped_lock lock(mutex_);
  std::size_t listed = 0;
  for (const auto& other : order.timeline.store->LoadTriage().known_issues) {
    if (content(*other) == content(*record) && IsInForce(*other, order.timeline)) return Added{other->number, false};
    listed += other->removed ? 0 : 1;
  }
  if (listed >= kMaxKnownIssues)
    return views::Refuse(
        {409, fmt::format("the limit of {} known issues is reached; remove some first", kMaxKnownIssues)});
  return Added{order.timeline.store->SaveKnownIssue(*record)};
}

OrRefusal<void> TriageChanges::RemoveKnownIssue(const std::string& id, const Order& order) {
  const std::scoped_lock lock(mutex_);
  for (const auto& stored : order.timeline.store->LoadTriage().known_issues) {
    if (std::to_string(stored->number) != id || stored->removed) continue;
    KnownIssueRecord record = *stored;
    record.removed = order.change;
    record.newest_when_removed = history::TimesOfNewestRuns(order.timeline);
    order.timeline.store->SaveKnownIssue(record);
    return {};
  }
  const auto is_configured = [&id](const history::ListedIssue& it) { return it.id == id && !it.issue.record; };
  if (std::ranges::any_of(order.timeline.known_issues, is_configured))
    return views::Refuse({409, "this known issue is in the configuration; remove it there"});
  return NotFound("there is no known issue called " + text::Abridge(id, 80));
}

OrRefusal<history::Incident> TriageChanges::NoteOnIncident(const std::string& id, Order order) {
  const OrRefusal<void> checked =
      CheckFields(order.fields, {{"assignee", kMaxNameCharacters}, {"note", kMaxNoteCharacters}});
  if (!checked) return views::Refuse(checked.error());
  if (order.fields.empty()) return BadRequest("give an assignee, a note or both");
  OrRefusal<history::Incident> incident = IncidentCalled(id, order);
  if (!incident) return views::Refuse(incident.error());

  const std::scoped_lock lock(mutex_);
  const std::vector<IncidentNote> earlier = history::NotesOn(*incident, order.timeline.store->LoadTriage());
  IncidentNote note = history::NewNoteOn(*incident);
  note.made = order.change;
  note.text = Masked(order.fields["note"], order.timeline);
  if (order.fields.contains("assignee")) note.assignee = Masked(order.fields["assignee"], order.timeline);
  if (note.assignee == history::AssigneeOf(earlier)) note.assignee.reset();
  if (!note.assignee && note.text.empty()) return incident;
  if (earlier.size() >= kMaxNotesOfIncident)
    return views::Refuse({409, fmt::format("this incident has reached the limit of {} changes", kMaxNotesOfIncident)});
  order.timeline.store->AddIncidentNote(note);
  return incident;
}

}  // namespace tcid::web
