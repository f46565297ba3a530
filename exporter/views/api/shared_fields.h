#pragma once

#include "history/incidents.h"
#include "history/when.h"
#include "views/api/fields.h"
#include "views/site/asked.h"

// The parts that several replies have.
namespace tcid::views {

using OutcomeName = Named<Outcome::kNoResult>;
using IncompleteName = Named<analysis::Incomplete::kUnreadFile>;

Fields<Refusal> FieldsOf(Of<Refusal>);
Fields<Paging> FieldsOf(Of<Paging>);
Fields<Counts> FieldsOf(Of<Counts>);
Fields<StreamId> FieldsOf(Of<StreamId>);
Fields<RunMark> FieldsOf(Of<RunMark>);
// It must be of the whole timeline.
Fields<history::RunInStream> FieldsOf(Of<history::RunInStream>);
Fields<Verdict> FieldsOf(Of<Verdict>);

// What re-runs have shown of a failing test, a break or an incident.
struct Reruns {
  int failed = 0;
  bool passes_alone = false;
};
Reruns RerunsOf(const auto& failing) { return {failing.failed_reruns, failing.passes_alone}; }
Fields<Reruns> FieldsOf(Of<Reruns>);

// Of a run or a model.
struct Tally {
  Counts counts;
  std::int64_t missing_tests = 0;
};
Fields<Tally> FieldsOf(Of<Tally>);
inline Tally TallyOf(const auto& findings) { return {findings.counts, findings.missing_tests}; }

std::vector<std::string> GapsOf(const analysis::RunSummary& run);

// An entry of a ranking.
template <typename Entry>
struct InStream {
  StreamId stream;
  Entry entry;
};
template <typename Entry>
InStream(StreamId, Entry) -> InStream<Entry>;
Fields<InStream<analysis::FlakyTest>> FieldsOf(Of<InStream<analysis::FlakyTest>>);
Fields<InStream<analysis::Slowdown>> FieldsOf(Of<InStream<analysis::Slowdown>>);

// It names at most `most` of its models.
struct ListedIncident : history::Incident {
  std::size_t most = kWholeList;
  std::string assignee;
  Listed<IncidentNote> notes;  // The last few, unless it is the only incident.
};
ListedIncident ListIncident(history::Incident incident, std::size_t most, const Triage& triage, std::size_t most_notes);
Fields<WhenAndWho> FieldsOf(Of<WhenAndWho>);
Fields<ListedIncident> FieldsOf(Of<ListedIncident>);
Listed<ListedIncident> ListIncidents(std::vector<history::Incident> incidents, Asked& asked);

// What `report` and `replay` both say of an alert. It names at most `most` of its tests.
struct AlertDetails {
  const history::Alert& alert;
  std::size_t most = kWholeList;
};
Fields<AlertDetails> FieldsOf(Of<AlertDetails>);

inline constexpr const char* kPendingMeans = "Earlier runs are still being read, so this is not the whole answer.";

}  // namespace tcid::views
