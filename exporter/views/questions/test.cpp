#include "views/questions/test.h"

#include <fmt/core.h>

#include <algorithm>

#include "history/questions/search.h"
#include "metrics/gauges.h"
#include "text/encoding.h"
#include "text/strings.h"
#include "views/parts.h"
#include "views/questions/questions.h"

namespace tcid::views {
namespace {

history::TestStory StoryAskedFor(const Asked& asked, const std::string& id) {
  const Selection& selection = asked.selection;
  // The other hardware is read too: it may be the only one to name the test, and so to tell its model.
  const Selection every_hardware{{"", selection.wanted.suite, selection.wanted.branch}};
  std::vector<const history::Stream*> streams;
  for (const history::Stream& stream : selection.latest->timeline().streams) {
    if (every_hardware.Covers(stream.id)) streams.push_back(&stream);
  }
  history::TestStory story = StoryOf(selection.latest->timeline(), streams, id, kTrendRuns);
  std::erase_if(story.streams, [&selection](const auto& it) { return !selection.Covers(it.stream->id); });
  for (history::TestInStream& test : story.streams) test.stream = selection.InWholeStream(test.stream->id, 0).stream;
  return story;
}

// A link or a label has a long id with its middle cut out, and a label has control characters as escapes. So only the
// start of the id is searched for.
std::vector<history::FoundTest> TestsLike(const Asked& asked, std::string_view id) {
  const std::string_view start = text::Before(text::Before(id, "…"), "\\");
  const auto words = history::SearchWords::Parse(start.empty() ? id : start);
  return words ? Search(asked.timeline, asked.selection.StreamsThen(), *words).tests
               : std::vector<history::FoundTest>();
}

tl::unexpected<Refusal> UnknownTest(const Asked& asked, const std::string& id,
                                    const std::vector<history::FoundTest>& alike) {
  Refusal refusal{404, fmt::format("no run names a test called {}", text::Abridge(id, 300))};
  for (const history::FoundTest& it : First(alike, 10).items)
    refusal.suggestions.push_back({it.test, asked.TestUrl(it.test)});
  const auto may_lack_passes = [](const history::RunView* it) { return it->summary().ids == TestIdForm::kMayBeCut; };
  if (!alike.empty()) {
    refusal.message += fmt::format("; did you mean {}?", alike.front().test);
  } else if (std::ranges::any_of(asked.selection.runs, may_lack_passes)) {
    refusal.message += "; model_results.json names a test only when it fails";
  }
  return Refuse(std::move(refusal));
}

OrRefusal<TestAnswer> AnswerTest(Asked& asked) {
  const std::string id = asked.Parameter("id");
  history::TestStory story = StoryAskedFor(asked, id);
  if (story.streams.empty()) {
    const std::vector<history::FoundTest> alike = TestsLike(asked, id);
    const auto meant = std::ranges::find(alike, text::Printable(id),
                                         [](const auto& it) { return text::Printable(metrics::TestLabel(it.test)); });
    if (meant != alike.end()) story = StoryAskedFor(asked, meant->test);
    if (story.streams.empty()) return UnknownTest(asked, id, alike);
  }
  TestAnswer answer{.story = std::make_unique<const history::TestStory>(std::move(story)),
                    .is_pending = asked.selection.IsPending()};
  std::vector<history::StoryEntry> entries = EntriesOf(*answer.story);
  if (!asked.Parameter("only").empty()) {
    std::erase_if(entries,
                  [](const history::StoryEntry& it) { return !IsFailing(it.result.outcome) && !it.result.flaky; });
  }
  answer.results = asked.paging.Cut(std::move(entries));
  AddDetails(asked.timeline, answer.results.items);
  return answer;
}

}  // namespace

Fields<history::TestInStream> FieldsOf(Of<history::TestInStream>) {
  using It = history::TestInStream;
  const auto run_at = [](std::optional<std::size_t> (It::*find)() const) {
    return [find](const It& it) {
      const auto position = (it.*find)();
      return position ? std::optional(history::RunInStream{it.stream, *position}) : std::nullopt;
    };
  };
  const auto in_stream = [](const It& it, const auto& entry) {
    return entry ? std::optional(InStream{it.stream->id, *entry}) : std::nullopt;
  };
  const auto outcomes = [](const It& it) {
    std::map<std::string_view, int> counts;
    for (const Outcome outcome : kOutcomes) counts[Name(outcome)] = it.Count(outcome);
    return counts;
  };
  return {"TestSummary",
          {{[](auto& it) { return it.stream->id; }},
           {"model", &It::model},
           {"outcome", [](auto& it) { return OutcomeName{it.results.back().outcome}; }, "In the latest run."},
           {"outcomes", outcomes, "The runs with each outcome."},
           {"failing_since", run_at(&It::FailingSince), "Its first failure after last_good, while it is failing."},
           {"last_failure", run_at(&It::LastFailure)},
           {"last_good", run_at(&It::LastPass), "The last run with passed or not_failed."},
           {"flaky", [in_stream](auto& it) { return in_stream(it, it.flaky); }},
           {"slowdown", [in_stream](auto& it) { return in_stream(it, it.slowdown); }}}};
}

Fields<history::ResultInMode> FieldsOf(Of<history::ResultInMode>) {
  return {"",
          {{"outcome", [](auto& it) { return OutcomeName{it.result.outcome}; }},
           {"retried", [](auto& it) { return it.result.flaky; }, "It failed, and passed on a retry within the run."},
           {"duration_seconds", [](auto& it) { return ToSeconds(it.result.time); }, "To the millisecond."},
           {"message", [](auto& it) { return OrNull(it.message); },
            "Of a failure or an error, also of one that was retried."},
           {"job_link", [](auto& it) { return OrNull(it.job_url); }}}};
}

Fields<history::StoryEntry> FieldsOf(Of<history::StoryEntry>) {
  const auto modes = [](const history::StoryEntry& entry) {
    std::map<std::string_view, history::ResultInMode> by_name;
    for (const history::ResultInMode& it : entry.modes) {
      if (it.result.test.mode != GpuMode::kUnknown) by_name[Name(it.result.test.mode)] = it;
    }
    return by_name;
  };
  return {"TestResult",
          {{[](auto& it) { return it.test->stream->id; }},
           {"model", [](auto& it) { return it.test->model; }},
           {[](auto& it) {
             return history::RunInStream{it.test->stream, it.result.position};
           }},
           {[](auto& it) {
             return history::ResultInMode{it.result, it.message, it.job_url};
           }},
           {"gpu_modes", modes,
            "By those that name the test. Over both, a failure outweighs a pass, and the longer time counts."}}};
}

Fields<TestAnswer> FieldsOf(Of<TestAnswer>) {
  return {"",
          {{"test", [](auto& it) { return it.story->id; }},
           {"summaries", [](auto& it) { return std::span(it.story->streams); }, "One for each hardware."},
           {"results", &TestAnswer::results, "Newest first."},
           {"pending", &TestAnswer::is_pending, kPendingMeans}}};
}

Question TestQuestion() {
  return Answered(
      {.page_path = "/test",
       .api_path = "/api/v1/test",
       .name = "test",
       .summary = "One test's result in every run, on every hardware. `report --test` prints the same.",
       .parameters =
           {{"id", "The whole id of a test, as the search shows it. Its label in a series works too.", {}, true},
            {"only", "Only the failures, errors and retries.", {"failures"}}}},
      AnswerTest, ShowTest);
}

}  // namespace tcid::views
