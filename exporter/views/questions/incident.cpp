#include <fmt/core.h>

#include <algorithm>

#include "analysis/outcomes.h"
#include "history/triage/incident_notes.h"
#include "results/sorted.h"
#include "text/lists.h"
#include "text/strings.h"
#include "views/parts.h"
#include "views/questions/questions.h"
#include "views/triage/forms.h"
#include "views/wording.h"

// What is this incident, and what has happened to it?
namespace tcid::views {
namespace {

using history::IncidentBreak;

// One test on one hardware. Where tests are missing, skipped or not named, it stands for their model.
struct AffectedTest {
  StreamId stream;
  std::string model;
  std::string test;
  std::string state;
  bool is_open = true;
  std::string job_url;
  const analysis::FailingTest* failure = nullptr;  // While it fails.
};

struct IncidentEvent {
  StreamId stream;
  RunMark run;
  std::string what;
};

struct IncidentAnswer {
  ListedIncident incident;
  std::string whole_message;
  Listed<AffectedTest> tests;
  Listed<IncidentEvent> events;
};

Fields<AffectedTest> FieldsOf(Of<AffectedTest>) {
  using It = AffectedTest;
  return {"AffectedTest",
          {{&It::stream},
           {"model", [](auto& it) { return OrNull(it.model); }, "Null for a whole run."},
           {"test", [](auto& it) { return OrNull(it.test); }, "Null for tests that are missing, skipped or not named."},
           {"state", &It::state, "For a person: failing, fixed, the job crashed."},
           {"verdict", [](auto& it) { return it.failure == nullptr ? nullptr : it.failure->verdict.get(); }},
           {"job_link", [](auto& it) { return OrNull(it.job_url); }}}};
}

Fields<IncidentEvent> FieldsOf(Of<IncidentEvent>) {
  return {"IncidentEvent", {{&IncidentEvent::stream}, {&IncidentEvent::run}, {"what", &IncidentEvent::what}}};
}

Fields<IncidentAnswer> FieldsOf(Of<IncidentAnswer>) {
  using It = IncidentAnswer;
  return {"",
          {{&It::incident},
           {"whole_message", [](auto& it) { return OrNull(it.whole_message); }, "Of one test that still fails."},
           {"tests", &It::tests, "Those that still fail come first."},
           {"events", &It::events, "Oldest first."}}};
}

void AddTestsOf(const IncidentBreak& part, std::vector<AffectedTest>& tests) {
  const history::RunView& view = *part.view;
  AffectedTest each{view.stream().id, part.model, "", "failing", part.ended_in == nullptr};
  const analysis::ModelTests* now = each.is_open ? &view.tests()[view.FindModel(part.model).value()] : nullptr;
  if (now != nullptr) {
    each.job_url = now->links[part.broken.mode].empty() ? view.summary().job_url : now->links[part.broken.mode];
  } else {
    const history::RunList& runs = view.stream().runs;
    const std::size_t until_first_bad = runs.CountUpTo(part.broken.first_bad.time);
    each.job_url = until_first_bad == 0 ? "" : runs[until_first_bad - 1].summary->job_url;
    each.state = Describe(part.ending);
  }
  if (part.broken.unnamed_errors > 0) tests.push_back(each);
  for (const std::string& test : part.broken.tests) {
    tests.emplace_back(each).test = test;
    if (now != nullptr) tests.back().failure = FindSorted(now->failing, test, &analysis::FailingTest::test);
  }
}

// The run that made a regression of the break, or found it in a mass failure. Null if none has yet.
const history::PastRun* RunThatListed(const IncidentBreak& part) {
  const history::RunList& runs = part.view->stream().runs;
  const std::size_t first = runs.CountBefore(part.broken.first_bad.time);
  for (std::size_t at = first; at < std::min<std::size_t>(runs.size(), first + analysis::kRecentRuns); ++at) {
    if (std::ranges::count(runs[at].summary->listed_onsets, part.broken.onset) > 0) return &runs[at];
  }
  return nullptr;
}

std::vector<IncidentEvent> EventsOf(const history::IncidentStory& story, const history::LatestRuns& latest) {
  // By the time, the order within a run, the stream and the words, the run and how many tests it concerns.
  std::map<std::tuple<Time, int, StreamId, std::string>, std::pair<RunMark, int>> counted;
  for (const IncidentBreak& part : story.breaks) {
    const auto add = [&](const RunMark& run, int order, std::string_view words) {
      counted.try_emplace({run.time, order, part.view->stream().id, std::string(words)}, run, 0).first->second.second +=
          part.broken.size();
    };
    add(part.broken.first_bad, 0, "began to fail");
    if (const history::PastRun* run = RunThatListed(part)) {
      add(run->summary->Mark(), 1, part.broken.in_mass_failure ? "counted in a mass failure" : "became a regression");
    }
    if (part.ended_in != nullptr) add(part.ended_in->summary->Mark(), 2, Describe(part.ending));
  }
  std::vector<IncidentEvent> events;
  for (const auto& [key, run] : counted) {
    events.push_back(
        {std::get<StreamId>(key), run.first, Count(run.second, "test") + " " + std::get<std::string>(key)});
  }
  const history::Incident& incident = story.incident;
  for (const history::RunView& view : latest.runs()) {
    const auto has_alert = [&view](const history::Alert& it) { return it.stream == view.stream().id; };
    if (!story.breaks.empty() || std::ranges::none_of(story.alerts, has_alert)) continue;
    const auto add = [&](Time time, const char* words) {
      const auto run = history::FirstRunFrom(std::array{&view.stream()}, time);
      if (run) events.push_back({view.stream().id, run->run().summary->Mark(), words});
    };
    add(incident.start, "it began");
    if (incident.end) add(incident.end->time, "it was over");
  }
  std::ranges::stable_sort(events, {}, [](const IncidentEvent& it) { return it.run.time; });
  return events;
}

OrRefusal<IncidentAnswer> AnswerIncident(Asked& asked) {
  const std::string id = NameInPath(asked, "/incidents/");
  const history::LatestRuns& latest = *asked.selection.latest;
  std::optional<history::IncidentStory> story = history::FindIncidentByAnyId(latest, asked.selection.now, id);
  if (!story) {
    const std::string cause = id.starts_with("overdue-")
                                  ? "its run has arrived"
                                  : "it may be of another branch or a later day, or its runs may have been removed";
    return Refuse({404,
                   fmt::format("there is no incident {}; {}", text::Abridge(id, 100), cause),
                   {{"See the incidents", asked.Url("/incidents")}}});
  }
  std::vector<AffectedTest> tests;
  for (const IncidentBreak& part : story->breaks) AddTestsOf(part, tests);
  for (const history::Alert& alert : story->alerts) {
    if (!alert.broken)
      tests.push_back({alert.stream, alert.model, "", alert.summary, !story->incident.end, alert.job_url});
  }
  std::ranges::stable_sort(tests, {}, [](const AffectedTest& it) { return std::pair(!it.is_open, !it.model.empty()); });
  const auto failing = std::ranges::find_if(tests, [](const AffectedTest& it) { return it.failure != nullptr; });
  const std::string message = failing == tests.end() ? "" : failing->failure->message.Text();
  std::vector<IncidentEvent> events = EventsOf(*story, latest);
  return IncidentAnswer{
      ListIncident(std::move(story->incident), asked.paging.AtMost(kLongestPage), *asked.timeline.triage, kWholeList),
      message, asked.paging.Cut(std::move(tests)), asked.paging.Cut(std::move(events))};
}

Table FactsOf(const Asked& asked, const history::Incident& incident, const std::string& word_for_model) {
  Table facts{{{"", Column::Width::kShort}, {"", Column::Width::kWide}}, {}, "facts"};
  const auto add = [&facts](const char* name, Text value) {
    if (!value.empty()) facts.rows.push_back({Dim(name), std::move(value)});
  };
  const std::string extent = incident.tests > 0 ? Count(incident.tests, "failure") : Count(incident.lost_tests, "test");
  add("Size", incident.models.empty() ? "" : extent + " in " + Count(incident.models.size(), word_for_model));
  add("Hardware", text::JoinWithAnd(incident.hardwares));
  add("Owners", text::JoinWithAnd(incident.owners));
  if (const auto& range = incident.range) {
    const std::string changes = asked.Url("/compare", {{"from", history::LastingWhenOf(range->last_good)},
                                                       {"to", history::LastingWhenOf(range->first_bad)},
                                                       {"hardware", range->stream.hardware},
                                                       {"suite", range->stream.suite}});
    add("Range",
        Joined({RangeText(asked, incident), Link("What changed", range->last_good.id.empty() ? "" : changes)}, " · "));
  }
  add("Re-runs", RerunTags(RerunsOf(incident)));
  add("Bisection", VerdictsText(incident));
  std::vector<Text> runbooks;
  for (const std::string_view name : incident.alert_names)
    runbooks.push_back(Text(name).To(asked.prefix + "/runbooks#" + text::Lowercase(name)));
  add("Alerts", Joined(std::move(runbooks), ", "));
  return facts;
}

Document ShowIncident(const Asked& asked, const IncidentAnswer& answer) {
  using Width = Column::Width;
  const history::Incident& incident = answer.incident;
  const std::string word_for_model = WordForModel(asked);
  Document document{text::Abridge(SubjectOf(incident, word_for_model) + ": " + incident.message, 160),
                    "incident " + incident.id};
  const bool is_long_standing = incident.state == history::Incident::State::kLongStanding;
  const Text state =
      incident.end ? Tag(fmt::format("{} on {}", Describe(incident.end->reason), DescribeTime(incident.end->time)),
                         incident.end->reason == analysis::Ending::kFixed ? Tone::kGood : Tone::kDim)
                   : Tag(is_long_standing ? "long-standing" : "open", is_long_standing ? Tone::kWarning : Tone::kBad);
  Section& card = document.Add(Section{.id = "incident", .layout = Section::Layout::kCard});
  const std::string& message =
      answer.whole_message.empty() && incident.tests > 0 ? incident.message : answer.whole_message;
  card.Add(Item{state + (incident.end ? " began on " : " since ") + DescribeTime(incident.start), {}, message});
  card.Add(FactsOf(asked, incident, word_for_model));
  document.Add(NotesSection(asked, incident.id, answer.incident.notes.items));
  document.Add(KnownIssuesOfIncident(asked, incident));

  Section& events = document.Add(
      Section{"What has happened", incident.tests > 0 ? "to the tests that fail now, or failed last" : "", "events"});
  Table& log = events.Add(Table{{{"Run"}, {"Hardware"}, {"", Width::kWide}}});
  for (const auto& [stream, run, what] : answer.events.items)
    log.rows.push_back({RunText(asked, run), PlaceOf(asked, stream), what});
  events.Add(asked.Pager(answer.events.total, "#events"));

  Section& tests = document.Add(Section{"What it concerns", std::to_string(answer.tests.total), "tests"});
  Table& table = tests.Add(
      Table{{{"", Width::kLong}, {Capitalized(word_for_model)}, {"Hardware"}, {"State"}, {"", Width::kShort}}});
  for (const AffectedTest& test : answer.tests.items) {
    const bool has_verdict = test.failure != nullptr && test.failure->verdict;
    Text model = test.model.empty() ? "the whole run" : Text(test.model).To(asked.ModelUrl(test.stream, test.model));
    table.rows.push_back({test.test.empty() ? model : TestText(asked, test.test), test.test.empty() ? Text() : model,
                          PlaceOf(asked, test.stream),
                          Joined({Tag(test.state, test.is_open ? Tone::kBad : Tone::kDim),
                                  has_verdict ? VerdictTags(*test.failure->verdict) : Text()}),
                          Link("job", test.job_url)});
  }
  tests.Add(asked.Pager(answer.tests.total, "#tests"));
  return document;
}

}  // namespace

Question IncidentQuestion() {
  return Answered(
      {.page_path = "/incidents/",
       .api_path = "/api/v1/incidents/",
       .name = "incident",
       .summary =
           "One incident by its id, open or closed, with its tests on every hardware and what has happened to it."},
      AnswerIncident, ShowIncident);
}

}  // namespace tcid::views
