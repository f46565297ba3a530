#include "views/questions/compare.h"

#include <fmt/format.h>

#include <algorithm>

#include "text/strings.h"
#include "views/questions/questions.h"

namespace tcid::views {
namespace {

using history::ChangedTest;
using history::RunInStream;

OrRefusal<RunInStream> RunNamedIn(const Asked& asked, const std::string& parameter, const history::Stream& stream) {
  const auto position = history::FindRun(stream, text::Trim(asked.Parameter(parameter)));
  if (!position) return NotFound(fmt::format("on {}, {}", stream.id.hardware, position.error().message));
  return RunInStream{&stream, *position};
}

// The navigation must lead to a comparison, so a page that names no run takes the first stream that has two. A program
// has to say which hardware it means.
OrRefusal<RunInStream> LaterRun(Asked& asked) {
  const bool names_run = !asked.Parameter("from").empty() || !asked.Parameter("to").empty();
  const std::vector<const history::RunView*>& runs = asked.selection.runs;
  const auto has_two = std::ranges::find_if(runs, [](const auto* it) { return it->stream().runs.size() > 1; });
  const bool may_choose = asked.path == "/compare" && !runs.empty() &&
                          (!names_run || asked.selection.Names(&StreamId::hardware).size() == 1);
  const auto stream = may_choose
                          ? asked.selection.InWholeStream(**(has_two == runs.end() ? runs.begin() : has_two)).stream
                          : OneStream(asked);
  if (!stream) return Refuse(stream.error());
  if (!asked.Parameter("to").empty()) return RunNamedIn(asked, "to", **stream);
  for (const history::Stream* then : asked.selection.StreamsThen()) {
    if (then->id == (*stream)->id) return RunInStream{*stream, then->runs.size() - 1};
  }
  return NotFound(fmt::format("{} had no run by then", (*stream)->id.hardware));
}

std::size_t RunNearestTo(Time time, const history::RunList& runs) {
  const std::size_t later = runs.CountUpTo(time);
  const bool earlier_is_nearer =
      later == runs.size() || (later > 0 && time - runs[later - 1].time <= runs[later].time - time);
  return earlier_is_nearer ? later - 1 : later;
}

OrRefusal<RunInStream> EarlierRun(const Asked& asked, const RunInStream& to) {
  const history::Stream* stream = to.stream;
  if (const std::string hardware = asked.Parameter("from_hardware"); !hardware.empty()) {
    const auto other = Select(asked.timeline, {hardware, stream->id.suite, stream->id.branch}, "", asked.now);
    if (!other) return Refuse(other.error());
    if (other->streams.empty()) return NotFound(fmt::format("no run has arrived from {} yet", hardware));
    stream = other->streams.front();
  }
  if (!asked.Parameter("from").empty()) return RunNamedIn(asked, "from", *stream);
  if (stream != to.stream) {
    const bool is_latest = asked.Parameter("to").empty() && !asked.selection.past;
    return RunInStream{stream, RunNearestTo(is_latest ? stream->runs.back().time : to.run().time, stream->runs)};
  }
  if (to.position > 0) return RunInStream{stream, to.position - 1};
  Refusal refusal{404, fmt::format("{} is the first run on {}, so there is none before it to compare it with",
                                   to.run().id, stream->id.hardware)};
  for (const history::Stream& peer : asked.timeline.streams) {
    if (&peer == stream || peer.id.suite != stream->id.suite || peer.id.branch != stream->id.branch) continue;
    refusal.suggestions.push_back(
        {"Compare it with " + peer.id.hardware,
         asked.UrlWith(
             {{"hardware", stream->id.hardware}, {"suite", stream->id.suite}, {"from_hardware", peer.id.hardware}})});
  }
  return Refuse(std::move(refusal));
}

OrRefusal<Comparison> AnswerComparison(Asked& asked) {
  const OrRefusal<RunInStream> to = LaterRun(asked);
  const OrRefusal<RunInStream> from = to.and_then([&asked](const RunInStream& it) { return EarlierRun(asked, it); });
  if (!from) return Refuse(from.error());
  // The page's own links, and that to its JSON, say what it has chosen.
  asked.query["hardware"] = to->stream->id.hardware;
  if (asked.selection.Names(&StreamId::suite).size() > 1) asked.query["suite"] = to->stream->id.suite;

  Comparison answer{*from, *to, DifferencesBetween(asked.timeline, *from, *to)};
  std::vector<ChangedTest> tests = std::move(answer.all.tests);
  std::vector<history::ChangedModel> models = std::move(answer.all.models);
  std::vector<history::CauseOfChange> causes = answer.all.causes;
  for (const history::Change change : history::kChanges) {
    answer.counts[change] = static_cast<int>(std::ranges::count(tests, change, &ChangedTest::change));
  }
  const std::string change = asked.Parameter("change");
  const std::string cause = asked.Parameter("cause");
  if (!cause.empty() && std::ranges::count(causes, cause, &history::CauseOfChange::id) == 0) {
    return Refuse({404,
                   "these runs do not differ by a cause with the id " + cause,
                   {{"See all that differs", asked.UrlWith({{"cause", ""}})}}});
  }
  const auto is_left_out = [&](history::Change its_change, std::string_view its_cause) {
    return (!change.empty() && Name(its_change) != change) || (!cause.empty() && its_cause != cause);
  };
  std::erase_if(tests,
                [&](const ChangedTest& it) { return is_left_out(it.change, it.cause ? causes[*it.cause].id : ""); });
  std::erase_if(causes, [&](const history::CauseOfChange& it) { return is_left_out(it.change, it.id); });
  std::set<std::string_view> with_tests;
  for (const ChangedTest& test : tests) with_tests.insert(test.model);
  std::erase_if(models,
                [&](const auto& it) { return !(change.empty() && cause.empty()) && !with_tests.contains(it.model); });
  answer.tests = asked.paging.Cut(std::move(tests));
  answer.causes = asked.paging.Cut(std::move(causes));
  answer.models = asked.paging.Cut(std::move(models));
  return answer;
}

struct ComparedRun : RunInStream {};

Fields<ComparedRun> FieldsOf(Of<ComparedRun>) {
  return {"ComparedRun",
          {{[](auto& it) { return it.stream->id; }}, {[](const RunInStream& it) { return it; }}, {[](auto& it) {
             return TallyOf((*it.run().summary)[analysis::Scope::kAll]);
           }}}};
}

struct ComparedResult : TestResult {};

Fields<ComparedResult> FieldsOf(Of<ComparedResult>) {
  return {"ComparedResult",
          {{"outcome", [](auto& it) { return OutcomeName{it.outcome}; }},
           {"duration_seconds", [](auto& it) { return ToSeconds(it.time); }}}};
}

struct ComparedJob : analysis::ModelFindings {};

Fields<ComparedJob> FieldsOf(Of<ComparedJob>) {
  return {"ComparedJob",
          {{"counts", &ComparedJob::counts},
           {"duration_seconds", &ComparedJob::seconds},
           {"incomplete", [](auto& it) { return IncompleteName{it.incomplete}; }}}};
}

struct ComparedTest {
  const ChangedTest* test;
  std::string cause_id;
};

Fields<ComparedTest> FieldsOf(Of<ComparedTest>) {
  return {"ChangedTest",
          {{"model", [](auto& it) { return it.test->model; }},
           {"test", [](auto& it) { return it.test->test; }},
           {"before", [](auto& it) { return ComparedResult{it.test->before}; }},
           {"after", [](auto& it) { return ComparedResult{it.test->after}; }},
           {"message", [](auto& it) { return OrNull(it.test->message); }, "Of a newly failing or a fixed test."},
           {"cause_id", [](auto& it) { return OrNull(it.cause_id); }}}};
}

}  // namespace

Fields<history::CauseOfChange> FieldsOf(Of<history::CauseOfChange>) {
  using It = history::CauseOfChange;
  return {"",
          {{"id", &It::id},
           {"change", [](auto& it) { return Named<history::kChanges.back()>{it.change}; }},
           {"cause", [](auto& it) { return Name(it.cause); }, "As in the label `cause`."},
           {"exception", [](auto& it) { return OrNull(it.exception); }, "Of one of its tests."},
           {"tests", &It::tests},
           {"models", &It::models}}};
}

Fields<history::ChangedModel> FieldsOf(Of<history::ChangedModel>) {
  const auto job = [](const auto& side) { return side ? std::optional(ComparedJob{*side}) : std::nullopt; };
  return {"",
          {{"model", &history::ChangedModel::model},
           {"before", [job](auto& it) { return job(it.before); }, "Null if the run does not have the model."},
           {"after", [job](auto& it) { return job(it.after); }},
           {"slower", &history::ChangedModel::slower}}};
}

Fields<Comparison> FieldsOf(Of<Comparison>) {
  const auto counts = [](const Comparison& it) {
    std::map<std::string_view, int> by_name{{"still_failing", it.all.still_failing}};
    for (const auto& [change, count] : it.counts) by_name[Name(change)] = count;
    return by_name;
  };
  Fields<Comparison> fields(
      "Comparison",
      {{"from", [](auto& it) { return ComparedRun{it.from}; }},
       {"to", [](auto& it) { return ComparedRun{it.to}; }},
       {"names_passes", [](auto& it) { return it.all.names_passes; }, "False if some job names only its failures."},
       {"counts", counts, "By change, and still_failing. An added test that fails is newly_failing too."},
       {"causes", &Comparison::causes,
        "The newly failing and the fixed tests by their final exception, the largest first."},
       {"models", &Comparison::models,
        "Those that are slower or incomplete, or have another number of tests, skips or errors."}});
  for (const history::Change change : history::kChanges) {
    const auto tests = [change](const Comparison& it) {
      std::vector<ComparedTest> own;
      for (const ChangedTest& test : it.tests.items) {
        if (test.change == change) own.push_back({&test, test.cause ? it.all.causes[*test.cause].id : ""});
      }
      return own;
    };
    fields.Add(
        {std::string(Name(change)), tests, "The lists of tests are paged as one, and `counts` has their lengths."});
  }
  return fields;
}

Question CompareQuestion() {
  std::vector<std::string> changes;
  for (const history::Change change : history::kChanges) changes.emplace_back(Name(change));
  return Answered(
      {.page_path = "/compare",
       .api_path = "/api/v1/compare",
       .name = "compare",
       .tab = "Compare",
       .summary = "What differs between two runs, or two hardwares. `report --compare` prints the same.",
       .parameters = {{"from",
                       "A run, as in `at`. By default the one before `to`, or on another hardware the nearest."},
                      {"to", "Likewise. By default the latest run, or that of `at`."},
                      {"from_hardware", "Where `from` ran. By default `hardware`."},
                      {"change", "Only these tests, with their causes and models.", changes},
                      {"cause", "Only the tests with this cause_id."}}},
      AnswerComparison, ShowComparison);
}

}  // namespace tcid::views
