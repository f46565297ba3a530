#include <fmt/core.h>

#include <algorithm>

#include "analysis/baseline.h"
#include "text/strings.h"
#include "views/parts.h"
#include "views/questions/test.h"
#include "views/triage/forms.h"
#include "views/wording.h"

namespace tcid::views {
namespace {

using history::ResultInRun;
using history::TestInStream;

std::span<const ResultInRun> RecentResults(const TestInStream& test) {
  return std::span(test.results).last(std::min(test.results.size(), kTrendRuns));
}

// It leads to the page of the test's model, under the name that it had in that run.
Text RunOfResult(const Asked& asked, const TestInStream& test, std::size_t position) {
  const TextId model = test.results[position - test.results.front().position].model;
  return RunText(asked, test.stream->runs[position].summary->Mark(), test.stream->id,
                 asked.timeline.texts().Get(model));
}

// "In 48 runs: 40 passed, 4 failed, 4 skipped"
Text CountOutcomes(const TestInStream& test) {
  std::vector<Text> parts;
  for (const Outcome outcome : kOutcomes) {
    if (test.Count(outcome) > 0)
      parts.emplace_back(fmt::format("{} {}", test.Count(outcome), Describe(TestResult{.outcome = outcome})));
  }
  const auto retries = std::ranges::count(test.results, true, &TestResult::flaky);
  if (retries > 0) parts.emplace_back(fmt::format("with a retry in {}", retries));
  return fmt::format("In {}: ", Count(test.results.size(), "run")) + Joined(std::move(parts), ", ");
}

// A strip of the last results, and below it a plot of their times.
Text RecentPictures(const Asked& asked, const TestInStream& test) {
  Strip strip{.layout = Strip::Layout::kWide};
  Trend trend;
  std::vector<double> times;
  for (const ResultInRun& result : RecentResults(test)) {
    const history::RunInStream place{test.stream, result.position};
    const std::optional<double> seconds = result.outcome == Outcome::kSkipped ? std::nullopt : ToSeconds(result.time);
    const std::string url =
        asked.ModelUrl(test.stream->id, asked.timeline.texts().Get(result.model), history::LastingWhenOf(place));
    const std::string label = fmt::format("{}: {}{}", DescribeRun(place.run().summary->Mark()), Describe(result),
                                          seconds ? ", " + FormatSeconds(seconds) : "");
    strip.squares.push_back({SquareOf(result).look, label, url});
    trend.points.push_back({place.run().time, seconds, label, url, IsFailing(result.outcome)});
    if (seconds) times.push_back(*seconds);
  }
  if (times.empty()) return Picture(std::move(strip));
  trend.caption = fmt::format("median {}, longest {}", FormatSeconds(analysis::Median(times, std::identity())),
                              FormatSeconds(std::ranges::max(times)));
  return Picture(std::move(strip)) + Picture(std::move(trend));
}

Section TestCard(const Asked& asked, const TestInStream& test) {
  const StreamId& stream = test.stream->id;
  Section card{PlaceOf(asked, stream), "in " + Text(test.model).To(asked.ModelUrl(stream, test.model)), "",
               Section::Layout::kCard};
  card.Say(Joined(
      {Dim("Latest run:"), OutcomeTag(test.results.back()),
       Tag(test.flaky ? "flaky: " + DescribeFlakes(*test.flaky) : "", Tone::kWarning),
       Tag(test.slowdown ? DescribeSlowdown(*test.slowdown) + " since " + DescribeRun(test.slowdown->first_slow) : "",
           Tone::kWarning)}));
  const auto say = [&](const char* words, std::optional<std::size_t> position) {
    if (position) card.Say(words + RunOfResult(asked, test, *position));
  };
  say("Failing since ", test.FailingSince());
  say(test.FailingSince() ? "Last good " : "Last failed ", test.FailingSince() ? test.LastPass() : test.LastFailure());
  if (!test.LastFailure()) card.Say("It has no failure on record.");
  card.Say(Dim(CountOutcomes(test)));
  card.Say(RecentPictures(asked, test));
  return card;
}

// A line for each GPU mode if they differ, and otherwise one for the run.
std::pair<Text, Text> OutcomesAndJobs(const history::StoryEntry& entry) {
  const auto mode_of = [](const ResultInRun& it) {
    return it.test.mode == GpuMode::kUnknown ? "" : fmt::format("{} GPU", Name(it.test.mode));
  };
  const auto line = [](const ResultInRun& result, const std::string& mode, const std::string& message) {
    return Joined({OutcomeTag(result), Dim(mode), Code(ExceptionOf(message))});
  };
  std::vector<Text> lines;
  std::vector<Text> jobs;
  bool differ = false;
  for (const auto& [result, message, job_url] : entry.modes) {
    differ = differ || result.outcome != entry.result.outcome || message != entry.message;
    lines.push_back(line(result, mode_of(result), message));
    jobs.push_back(Link(fmt::format("{} job", Name(result.test.mode)), job_url));
  }
  const bool has_several_jobs = entry.modes.size() > 1 && entry.modes.front().job_url != entry.modes.back().job_url;
  return {differ ? Lines(std::move(lines))
                 : line(entry.result, entry.modes.size() > 1 ? "both GPU modes" : mode_of(entry.result), entry.message),
          has_several_jobs ? Joined(std::move(jobs), " · ") : Link("job", entry.job_url)};
}

}  // namespace

Document ShowTest(const Asked& asked, const TestAnswer& answer) {
  using Width = Column::Width;
  Document document{Code(text::Abridge(answer.story->id, 2000)),
                    "on " + NameOfBranch(asked, asked.selection.wanted.branch)};
  WarnIfPending(asked, document);
  Section& cards = document.Add(Section{.id = "hardware", .layout = Section::Layout::kSideBySide});
  std::vector<TestResult> drawn;
  for (const TestInStream& test : answer.story->streams) {
    cards.Add(TestCard(asked, test));
    std::ranges::copy(RecentResults(test), std::back_inserter(drawn));
  }
  document.Say(Legend(drawn));
  if (std::ranges::any_of(answer.story->streams,
                          [](const TestInStream& it) { return it.Count(Outcome::kNotFailed) > 0; })) {
    document.Warn(
        "Some of these runs name only their failures. A test that \"did not fail\" may have passed, been skipped, had "
        "an error or not existed. Collated reports name the passes and errors too.",
        Tone::kDim);
  }

  document.Add(KnownIssuesOfTest(asked, answer.story->streams.front().model, answer.story->id));

  Section& results = document.Add(Section{"Results", Count(answer.results.total, "run") + ", newest first", "results"});
  Section& messages = document.Add(Section{"Whole messages", "of the results above, each once", "messages"})
                          .Add(Section{.layout = Section::Layout::kCard});
  std::get<Choices>(results.controls.emplace_back(asked.ChoicesOf("only", {{"all", ""}, {"failures", "failures"}})))
      .label = "show";
  Table& table = results.Add(
      Table{{{"Run"}, {"Hardware"}, {"Took", Width::kNumber}, {"Result", Width::kLong}, {"", Width::kShort}}});
  std::set<std::string_view> quoted;
  for (const history::StoryEntry& entry : answer.results.items) {
    const Text run = RunOfResult(asked, *entry.test, entry.result.position);
    const std::string place = PlaceOf(asked, entry.test->stream->id);
    auto [outcomes, jobs] = OutcomesAndJobs(entry);
    table.rows.push_back(
        {run, place, FormatSeconds(ToSeconds(entry.result.time)), std::move(outcomes), std::move(jobs)});
    for (const auto& [result, message, job_url] : entry.modes) {
      // A short one stands whole in its row.
      if (text::Trim(message) == ExceptionOf(message) || !quoted.insert(message).second) continue;
      messages.Add(Item{fmt::format("Last on {} in ", place) + run, {}, message});
    }
  }
  if (answer.results.total == 0) results.Say(Dim("There is no such result."));
  results.Add(asked.Pager(answer.results.total, "#results"));
  return document;
}

}  // namespace tcid::views
