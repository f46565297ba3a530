#include "views/questions/story.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "history/questions/search.h"
#include "text/dates.h"
#include "text/strings.h"
#include "views/questions/flaky.h"
#include "views/questions/slower.h"
#include "views/site/links.h"
#include "views/site/selection.h"
#include "views/summary.h"
#include "views/wording.h"

namespace tcid::views {
namespace {

using history::StoryEntry;
using history::TestInStream;

constexpr std::array kStoryOutcomes{Outcome::kPassed,  Outcome::kNotFailed, Outcome::kFailed,  Outcome::kError,
                                    Outcome::kSkipped, Outcome::kNotRun,    Outcome::kNoResult};

tl::unexpected<Refusal> UnknownTest(const Request& request, const Selection& selection, const std::string& id) {
  constexpr std::size_t kMostSuggestions = 10;
  Refusal refusal{.status = 404, .message = fmt::format("no run names a test called {}", text::Abridge(id, 300))};
  const auto may_lack_passes = [](const history::Stream* it) {
    return it->runs.back().summary->ids == TestIdForm::kMayBeCut;
  };
  if (const auto words = history::SearchWords::Parse(id)) {
    for (const history::FoundTest& it : Search(request.timeline, selection.streams, *words, Time::max()).tests) {
      if (refusal.suggestions.size() == kMostSuggestions) break;
      refusal.suggestions.push_back({it.test, TestUrl(request, it.stream->id, it.test)});
    }
  }
  if (refusal.suggestions.empty() && std::ranges::any_of(selection.streams, may_lack_passes)) {
    refusal.message += "; model_results.json names a test only when it fails";
  }
  if (!refusal.suggestions.empty())
    refusal.message += fmt::format("; did you mean {}?", refusal.suggestions.front().label);
  return Refuse(std::move(refusal));
}

Json TestInStreamJson(const TestInStream& test) {
  Json counts;
  for (const Outcome outcome : kStoryOutcomes) counts[std::string(Name(outcome))] = test.Count(outcome);
  return StreamJson(test.stream->id,
                    {{"model", test.model},
                     {"outcome", Name(test.results.back().outcome)},
                     {"outcomes", std::move(counts)},
                     {"failing_since", RunAtJson(*test.stream, test.FailingSince())},
                     {"last_failure", RunAtJson(*test.stream, test.LastFailure())},
                     {"last_good", RunAtJson(*test.stream, test.LastPass())},
                     {"flaky", test.flaky ? FlakyTestJson(test.stream->id, *test.flaky) : Json()},
                     {"slowdown", test.slowdown ? SlowdownJson(test.stream->id, *test.slowdown) : Json()}});
}

Json TestResultJson(const TestResult& result, const std::string& message, const std::string& job_url) {
  return {{"outcome", Name(result.outcome)},
          {"retried", result.flaky},
          {"duration_seconds", OrNull(ToSeconds(result.time))},
          {"message", TextOrNull(message)},
          {"job_link", TextOrNull(job_url)}};
}

Json StoryEntryJson(const StoryEntry& entry) {
  Json object = StreamJson(entry.test->stream->id, {{"model", entry.test->model}});
  object.update(RunAtJson(*entry.test->stream, entry.result.position));
  object.update(TestResultJson(entry.result, entry.message, entry.job_url));
  Json modes = Json::object();
  for (const auto& [result, message, job_url] : entry.modes) {
    if (result.test.mode != GpuMode::kUnknown)
      modes[std::string(Name(result.test.mode))] = TestResultJson(result, message, job_url);
  }
  object["gpu_modes"] = std::move(modes);
  return object;
}

void WriteTestInStream(const Request& request, const TestInStream& test, Document& document) {
  const auto run_at = [&test](std::size_t position) {
    return DescribeRunAndCommit(test.stream->runs[position].summary->Mark());
  };
  std::vector<std::string> lines{DescribeOutcomes(test)};
  if (const auto since = test.FailingSince()) lines.push_back("failing since " + run_at(*since));
  if (const auto good = test.LastPass(); good && test.FailingSince()) lines.push_back("last good in " + run_at(*good));
  if (const auto last = test.LastFailure()) lines.push_back("last failed in " + run_at(*last));
  if (test.flaky) lines.push_back("flaky: " + DescribeFlakes(*test.flaky));
  if (test.slowdown) lines.push_back("slower: " + DescribeSlowdown(*test.slowdown));
  document.Item(fmt::format("{} on {}: {} in the latest run", test.model, PlaceOf(request.timeline, test.stream->id),
                            Describe(test.results.back())),
                lines, "");
}

// Each message once, with the last run that had it.
void WriteStoryMessages(const std::vector<StoryEntry>& entries, Document& document) {
  std::set<std::string_view> written;
  for (const StoryEntry& entry : entries) {
    for (const auto& [result, message, job_url] : entry.modes) {
      if (message.empty() || !written.insert(message).second) continue;
      if (written.size() == 1) document.Heading("Messages");
      document.Item(fmt::format("last on {} in {}", entry.test->stream->id.hardware,
                                DescribeRunAndCommit(entry.run().summary->Mark())),
                    job_url.empty() ? std::vector<std::string>() : std::vector{"job: " + job_url}, message);
    }
  }
}

}  // namespace

bool StoryAnswer::IsPending() const {
  return std::ranges::any_of(story->streams, [](const TestInStream& it) { return it.stream->findings_pending; });
}

bool StoryAnswer::LacksPasses() const {
  return std::ranges::any_of(story->streams, [](const TestInStream& it) { return it.Count(Outcome::kNotFailed) > 0; });
}

OrRefusal<StoryAnswer> AnswerStory(const Request& request, Paging paging) {
  const std::string id = request.Parameter("id");
  if (id.empty()) return BadRequest("id must be given: the whole id of a test, as the search shows it");
  const std::string only = request.Parameter("only");
  if (!only.empty() && only != "failures") return BadRequest("only can be failures, and not " + only);
  const auto selection = Select(request);
  if (!selection) return Refuse(selection.error());

  // The other hardware is read too: it may be the only one to name the test, and so to tell its model.
  const auto every_hardware = Select(request.timeline, {"", selection->wanted.suite, request.Parameter("branch")});
  history::TestStory story = StoryOf(request.timeline, every_hardware.value().streams, id, kTrendRuns);
  std::erase_if(story.streams, [&selection](const TestInStream& it) { return !selection->Covers(it.stream->id); });
  if (story.streams.empty()) return UnknownTest(request, *selection, id);

  StoryAnswer answer{.story = std::make_unique<const history::TestStory>(std::move(story)),
                     .only_failures = !only.empty(),
                     .paging = paging};
  answer.entries = EntriesOf(*answer.story);
  if (answer.only_failures) {
    std::erase_if(answer.entries,
                  [](const StoryEntry& it) { return !IsFailing(it.result.outcome) && !it.result.flaky; });
  }
  answer.paging.Cut(answer.entries);
  AddDetails(request.timeline, answer.entries);
  return answer;
}

std::string DescribeOutcomes(const TestInStream& test) {
  std::vector<std::string> parts;
  for (const Outcome outcome : kStoryOutcomes) {
    const int count = test.Count(outcome);
    if (count > 0) parts.push_back(fmt::format("{} {}", count, Describe(TestResult{.outcome = outcome})));
  }
  const auto retries = std::ranges::count(test.results, true, &TestResult::flaky);
  if (retries > 0) parts.push_back(fmt::format("with a retry in {}", retries));
  return fmt::format("In {}: {}", text::Plural(std::ssize(test.results), "run"), fmt::join(parts, ", "));
}

Json StoryJson(const Request& request, const StoryAnswer& answer) {
  Json streams = Json::array();
  for (const TestInStream& test : answer.story->streams) streams.push_back(TestInStreamJson(test));
  Json results = Json::array();
  for (const StoryEntry& entry : answer.entries) results.push_back(StoryEntryJson(entry));
  return {{"test", answer.story->id},
          {"summaries", std::move(streams)},
          {"results", std::move(results)},
          {"pending", answer.IsPending()},
          {"paging", PagingJson(request, answer.paging)}};
}

void WriteStory(const Request& request, const StoryAnswer& answer, Document& document) {
  document.Heading(answer.story->id);
  NoteIfPending(answer.IsPending(), document);
  for (const TestInStream& test : answer.story->streams) WriteTestInStream(request, test, document);
  if (answer.LacksPasses()) document.Line(kOnlyFailuresAreNamed, Tone::kDim);

  document.Heading(answer.only_failures ? "Failures, newest first" : "Results, newest first");
  std::vector<TableRow> rows;
  for (const StoryEntry& entry : answer.entries) {
    rows.push_back({{DescribeRunAndCommit(entry.run().summary->Mark())},
                    {entry.test->stream->id.hardware},
                    {std::string(Describe(entry.result)), ToneOfOutcome(entry.result)},
                    {FormatSeconds(ToSeconds(entry.result.time))}});
  }
  document.Table({{"run"}, {"hardware"}, {"result"}, {"took"}}, rows);
  NoteUnlisted(rows.size(), answer.paging.total, document);
  WriteStoryMessages(answer.entries, document);
}

}  // namespace tcid::views
