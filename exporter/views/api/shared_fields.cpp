#include "views/api/shared_fields.h"

#include "history/triage/incident_notes.h"

namespace tcid::views {
namespace {

// Where to look for the commit that broke some tests.
struct Blame {
  const std::optional<history::CommitRange>& range;
  bool is_flaky;
  const std::string& range_url;

  std::optional<RunMark> Mark(RunMark history::CommitRange::*run) const {
    std::optional<RunMark> mark = range ? std::optional((*range).*run) : std::nullopt;
    if (mark && is_flaky) mark->commit.clear();
    return mark;
  }
};

Fields<Blame> FieldsOf(Of<Blame>) {
  return {"",
          {{"first_bad", [](auto& it) { return it.Mark(&history::CommitRange::first_bad); }},
           {"last_good", [](auto& it) { return it.Mark(&history::CommitRange::last_good); }},
           {"range_hardware", [](auto& it) { return OrNull(it.range ? it.range->stream.hardware : ""); },
            "Whose runs those are. It gives the narrowest range."},
           {"range_url", [](auto& it) { return OrNull(it.is_flaky ? "" : it.range_url); },
            "Its commits, in the repository."},
           {"flaky", &Blame::is_flaky, "All its tests are flaky with this cause, so no commit is named."}}};
}

struct Regression : AlertDetails {};

Fields<Regression> FieldsOf(Of<Regression>) {
  const auto verdicts = [](const Regression& it) {
    std::vector<Verdict> found = First(it.alert.verdicts, it.most).items;
    if (found.empty() && it.alert.incident_verdict) found.push_back(*it.alert.incident_verdict);
    return IfSet(found.empty() ? std::nullopt : std::optional(found));
  };
  return {
      "",
      {{"tests", [](auto& it) { return First(it.alert.broken->tests, it.most); }, "Of a regression, like the rest."},
       {"message", [](auto& it) { return OrNull(it.alert.broken->exception); }},
       {[](auto& it) {
         return Blame{it.alert.range, it.alert.is_flaky, it.alert.range_url};
       }},
       {[](auto& it) { return RerunsOf(*it.alert.broken); }},
       {"verdicts", verdicts}}};
}

}  // namespace

Fields<Refusal> FieldsOf(Of<Refusal>) {
  return {"Error", {{"error", &Refusal::message, "The cause and the way out."}, {"status", &Refusal::status}}};
}

Fields<Paging> FieldsOf(Of<Paging>) {
  return {"Paging",
          {{"page", &Paging::page},
           {"per_page", &Paging::per_page},
           {"total", &Paging::total, "The length of the longest list that is paged."},
           {"next", [](auto& it) { return OrNull(it.next_url); }, "The path and query of the next page."}}};
}

Fields<Counts> FieldsOf(Of<Counts>) {
  Fields<Counts> fields("Counts", {});
  for (const Status status : kStatuses) {
    fields.Add({std::string(Name(status)), [status](auto& it) { return it[status]; }, "Null if the files do not say."});
  }
  return fields;
}

Fields<Tally> FieldsOf(Of<Tally>) {
  return {"",
          {{"counts", &Tally::counts},
           {"failure_ratio", [](auto& it) { return FailureRatio(it.counts); },
            "(failed + error) / (passed + failed + error). Null if no test ran."},
           {"missing_tests", &Tally::missing_tests, "Tests that incomplete models usually have, and this run lacks."}}};
}

std::vector<std::string> GapsOf(const analysis::RunSummary& run) {
  std::vector<std::string> gaps;
  for (const Gap& gap : run.gaps) gaps.push_back(gap.Describe());
  return gaps;
}

Fields<StreamId> FieldsOf(Of<StreamId>) {
  return {"",
          {{"hardware", &StreamId::hardware},
           {"suite", &StreamId::suite},
           {"branch", [](auto& it) { return OrNull(it.branch); }, "Null for the default branch."}}};
}

Fields<RunMark> FieldsOf(Of<RunMark>) {
  return {"RunMark",
          {{"time", &RunMark::time}, {"commit", [](auto& it) { return OrNull(it.commit); }}, {"run", &RunMark::id}}};
}

Fields<history::RunInStream> FieldsOf(Of<history::RunInStream>) {
  return {"RunAt",
          {{[](auto& it) { return it.run().summary->Mark(); }},
           {"at", [](auto& it) { return history::WhenOf(*it.stream, it.position); }, "The `at` that names this run."}}};
}

Fields<Reruns> FieldsOf(Of<Reruns>) {
  return {"",
          {{"confirmed", [](auto& it) { return it.failed > 0; }, "A test with a clean record failed every re-run."},
           {"failed_reruns", &Reruns::failed, "How many that were. 0 unless it is confirmed."},
           {"passes_alone", &Reruns::passes_alone, "A test fails in its suite run after run, and passes a re-run."}}};
}

Fields<Verdict> FieldsOf(Of<Verdict>) {
  return {"Verdict",
          {{"kind", [](auto& it) { return Named<Verdict::Kind::kMachine>{it.kind}; }, "What a bisection found."},
           {"commit", [](auto& it) { return OrNull(it.commit); }},
           {"pull_request",
            [](auto& it) { return it.pull_request == 0 ? std::nullopt : std::optional(it.pull_request); }}}};
}

Fields<history::IncidentEnd> FieldsOf(Of<history::IncidentEnd>) {
  return {"", {{"time", &history::IncidentEnd::time}, {"reason", [](auto& it) {
                                                         return Named<analysis::Ending::kKnown>{it.reason};
                                                       }}}};
}

Fields<WhenAndWho> FieldsOf(Of<WhenAndWho>) {
  return {"",
          {{"time", &WhenAndWho::time},
           {"user", [](auto& it) { return OrNull(it.user); }, "Whose password came with it."}}};
}

Fields<IncidentNote> FieldsOf(Of<IncidentNote>) {
  return {"IncidentNote",
          {{&IncidentNote::made},
           {"assignee", &IncidentNote::assignee, "Null if it stayed the same, and empty if it was given back."},
           {"note", [](auto& it) { return OrNull(it.text); }}}};
}

Fields<ListedIncident> FieldsOf(Of<ListedIncident>) {
  using It = ListedIncident;
  return {"Incident",
          {{"incident", &It::id, "Its id, as in the label `incident`."},
           {"title", &It::Title, "What broke and how."},
           {"state", [](auto& it) { return Named<It::State::kClosed>{it.state}; }},
           {"start", &It::start},
           {"message", [](auto& it) { return it.tests == 0 ? it.Title() : it.message; }},
           {"failing_tests", &It::tests, "Summed over the hardware."},
           {"models", [](auto& it) { return First(it.models, it.most).As([](auto& model) { return model.first; }); }},
           {"hardware", &It::hardwares},
           {"owners", &It::owners},
           {"assignee", [](auto& it) { return OrNull(it.assignee); }},
           {"notes", &It::notes, "Oldest first. A list of incidents has the last three of each."},
           {"alerts", &It::alert_names, "The names of its alerts."},
           {[](auto& it) {
             return Blame{it.range, it.is_flaky, it.range_url};
           }},
           {[](auto& it) { return RerunsOf(it); }},
           {"verdicts", [](auto& it) { return First(it.verdicts, it.most); }, "What bisections of its tests found."},
           {"end", &It::end}}};
}

ListedIncident ListIncident(history::Incident incident, std::size_t most, const Triage& triage,
                            std::size_t most_notes) {
  const std::vector<IncidentNote> notes = history::NotesOn(incident, triage);
  return {std::move(incident),
          most,
          history::AssigneeOf(notes),
          {{notes.end() - static_cast<std::ptrdiff_t>(std::min(notes.size(), most_notes)), notes.end()}, notes.size()}};
}

Listed<ListedIncident> ListIncidents(std::vector<history::Incident> incidents, Asked& asked) {
  constexpr std::size_t kListedNotes = 3;
  Paging& paging = asked.paging;
  Listed<history::Incident> page = paging.Cut(std::move(incidents));
  const std::size_t most = paging.MostOfEach(page.items, [](const history::Incident& it) { return it.models.size(); });
  return page.As(
      [&](history::Incident& it) { return ListIncident(std::move(it), most, *asked.timeline.triage, kListedNotes); });
}

Fields<AlertDetails> FieldsOf(Of<AlertDetails>) {
  return {"",
          {{"summary", [](auto& it) { return it.alert.summary; }},
           {"incident", [](auto& it) { return it.alert.incident.id; }},
           {"owner", [](auto& it) { return IfSet(OrNull(it.alert.owner)); }},
           {"job_link", [](auto& it) { return IfSet(OrNull(it.alert.job_url)); }},
           {[](auto& it) { return it.alert.broken ? std::optional(Regression{it}) : std::nullopt; }}}};
}

}  // namespace tcid::views
