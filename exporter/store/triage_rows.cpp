// The rows of recorded known issues, and of the notes on incidents.

#include "store/packing.h"
#include "store/rows.h"
#include "store/store.h"

namespace tcid {

// Nothing can work these out again, so a change to their layout takes a new schema and a step in convert/.
TCID_STORED_FIELDS(StreamId, it.hardware, it.suite, it.branch)
TCID_STORED_FIELDS(WhenAndWho, it.time, it.user)
TCID_STORED_FIELDS(KnownFailure, it.test, it.model, it.hardware, it.causes, it.file)
TCID_STORED_FIELDS(KnownIssueRecord, it.failures, it.incident, it.reason, it.link, it.owner, it.expires,
                   it.passes_needed, it.added, it.removed, it.newest_when_added, it.newest_when_removed)
TCID_STORED_FIELDS(IncidentPart, it.stream, it.model, it.cause, it.since, it.last_seen, it.tests)
TCID_STORED_FIELDS(IncidentNote, it.incident, it.parts, it.made, it.assignee, it.text)

}  // namespace tcid

namespace tcid::store {

Triage Store::LoadTriage() {
  const std::scoped_lock lock(mutex_);
  Triage triage{.writes = triage_writes_};
  for (Statement row = database_.Query("SELECT number, data FROM known_issue_records ORDER BY number"); row.Next();) {
    auto record = std::make_shared<KnownIssueRecord>(Unpack<KnownIssueRecord>(row.Bytes(1)));
    record->number = row.Integer(0);
    triage.known_issues.push_back(std::move(record));
  }
  for (Statement row = database_.Query("SELECT data FROM incident_notes ORDER BY number"); row.Next();)
    triage.notes.push_back(Unpack<IncidentNote>(row.Bytes(0)));
  return triage;
}

std::int64_t Store::SaveKnownIssue(const KnownIssueRecord& record) {
  std::int64_t number = 0;
  Transact(
      [&] {
        database_.Execute("INSERT OR REPLACE INTO known_issue_records VALUES (nullif(?, 0), ?)", record.number,
                          Blob{Pack(record)});
        number = database_.QueryInteger("SELECT last_insert_rowid()");
      },
      Durability::kPowerCut);
  ++triage_writes_;
  return number;
}

void Store::AddIncidentNote(const IncidentNote& note) {
  Transact([&] { database_.Execute("INSERT INTO incident_notes VALUES (NULL, ?)", Blob{Pack(note)}); },
           Durability::kPowerCut);
  ++triage_writes_;
}

std::string MaskKnownIssue(std::string_view packed, const std::function<void(std::string&)>& mask) {
  auto record = Unpack<KnownIssueRecord>(packed);
  for (std::string* text : {&record.reason, &record.link, &record.owner}) mask(*text);
  for (KnownFailure& failure : record.failures) {
    for (std::string* text : {&failure.test, &failure.model, &failure.file}) mask(*text);
    std::ranges::for_each(failure.causes, mask);
  }
  std::ranges::sort(record.failures);
  return Pack(record);
}

std::string MaskIncidentNote(std::string_view packed, const std::function<void(std::string&)>& mask) {
  auto note = Unpack<IncidentNote>(packed);
  mask(note.text);
  if (note.assignee) mask(*note.assignee);
  for (IncidentPart& part : note.parts) {
    mask(part.model);
    std::ranges::for_each(part.tests, mask);
  }
  return Pack(note);
}

}  // namespace tcid::store
